#!/usr/bin/env bash
# Runs every linter, and fails if one of them does or is missing.
. "$(dirname "$0")/lib/base.sh"

failed=
check() {
  say "$*"
  "$@" || failed="$failed $1"
}

check shellcheck install.sh .ci/run .ci/*.sh .ci/appliance/*.sh scripts/porthole scripts/*.sh scripts/lib/*.sh stack/renderer/*.sh
check actionlint .github/workflows/*.yml
cd gateway
check go vet ./...
check golangci-lint run ./...
[ -z "$failed" ] || die "These failed, or are not installed:$failed"
