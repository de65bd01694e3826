#!/usr/bin/env bash
# Builds a release of the last commit in dist/.
#   SOURCE     where porthole.tar.gz will be published; the installer is stamped with it (default: in dist/)
#   IMAGE      the gateway's published image (default: each installation builds its own)
#   PLATFORMS  the binaries to build
. "$(dirname "$0")/lib/base.sh"
. scripts/lib/release.sh

is_checkout || die "A release is built from a git checkout."
[ -z "$(git status --porcelain --untracked-files=no)" ] || say "Changes that are not committed are left out." >&2
dist=$PWD/dist
source=${SOURCE:-$dist/porthole.tar.gz}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

rm -rf "$dist"
mkdir "$dist"
export_release "$work/porthole" "source=$source" "image=${IMAGE:-}"
tar -czf "$dist/porthole.tar.gz" -C "$work" porthole

for platform in ${PLATFORMS-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}; do
  name=porthole-${platform/\//-}
  [ "${platform%/*}" != windows ] || name=$name.exe
  say "Building $name"
  GOOS=${platform%/*} GOARCH=${platform#*/} bash "$work/porthole/scripts/build.sh" "$dist/$name"
  [ "${platform%/*}" != linux ] || STATIC=1 GOOS=linux GOARCH=${platform#*/} bash "$work/porthole/scripts/build.sh" "$dist/$name-static"
done

STAMP=$(printf 'stamped_source() { printf %%s %q; }' "$source") \
  awk '/^stamped_source\(\)/ { $0 = ENVIRON["STAMP"] } 1' "$work/porthole/install.sh" >"$dist/install.sh"
chmod +x "$dist/install.sh"
cd "$dist"
sums=$(sha256 -- *)
say "$sums" | tee SHA256SUMS
