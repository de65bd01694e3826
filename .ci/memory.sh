#!/usr/bin/env bash
# Runs the seeded mix of heavy inputs in a container whose memory limit the gateway must find and keep.
# It needs Docker, Go and valkey-server. The renderer's image is there to give the gateway a Chromium of its own.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

image=$(docker compose config --images renderer)
docker image inspect "$image" >/dev/null 2>&1 || docker pull --quiet "$image"
bash scripts/build.sh "$work/porthole"
go run -C gateway/tools ./load -porthole "$work/porthole" -image "$image" -browser /headless-shell/headless-shell \
  -memory 1GiB -for 1m "$@" mixed
