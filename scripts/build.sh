#!/usr/bin/env bash
# Builds the binary, as bin/porthole or as the given file. GOOS and GOARCH choose the platform.
# With STATIC=1 a Linux binary needs no glibc, and cannot run the built-in model.
. "$(dirname "$0")/lib/base.sh"

have go || die "Go is not installed. Install it, or use \`make up\`, which needs only Docker."
number=${PORTHOLE_VERSION:-$(version)}
CGO_ENABLED=0 go build -C gateway -trimpath -buildvcs=false -tags "${STATIC:+static}" \
  -ldflags "-s -w -X porthole/internal/base/config.Version=$number" -o "${1:-$PWD/bin/porthole}" ./cmd/porthole
