name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
  schedule:
    - cron: "17 4 * * 1" # the pinned images and the tools can change under us

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    container: golang:1.26.8-bookworm # Debian 12 has the searx and Chromium that the tests use
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$PWD"
      - run: bash .ci/run code

  appliance:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: gateway/go.mod
          cache-dependency-path: gateway/go.sum
      - run: make up && make smoke && make down
      - run: bash .ci/appliance.sh
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: micromamba create -q -y -p "$RUNNER_TEMP/tools" -c conda-forge valkey-server
      - run: PATH=$RUNNER_TEMP/tools/bin:$PATH bash .ci/memory.sh
      - run: make faults
      - run: PORTHOLE_REPLICAS=2 make faults

  macos:
    runs-on: macos-15
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: gateway/go.mod
          cache-dependency-path: |
            gateway/go.sum
            gateway/tools/go.sum
      - name: Parse every script with bash 3.2
        run: for script in install.sh scripts/porthole scripts/*.sh scripts/lib/*.sh; do /bin/bash -n "$script"; done
      - run: make test
      - run: make dist
