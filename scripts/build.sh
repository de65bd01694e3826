#!/usr/bin/env bash
# Builds the static binary, as bin/porthole or as the given file. GOOS and GOARCH choose the platform.
. "$(dirname "$0")/lib/base.sh"

have go || die "Go is not installed. Install it, or use \`make up\`, which needs only Docker."
number=${PORTHOLE_VERSION:-$(version)}
CGO_ENABLED=0 go build -C gateway -trimpath -buildvcs=false \
  -ldflags "-s -w -X porthole/internal/base/config.Version=$number" -o "${1:-$PWD/bin/porthole}" ./cmd/porthole
