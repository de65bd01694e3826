# shellcheck shell=bash
# What every script starts with. All of them run on the bash 3.2 of macOS.
set -euo pipefail
CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# Compose labels containers with this path, so it must have one spelling.
cd -P .
export COPYFILE_DISABLE=1 # or the tar of macOS adds files of its own

say() { printf '%s\n' "$*"; }

die() {
  printf 'porthole: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

# sha256 [FILE...] prints checksums as sha256sum does.
sha256() {
  if have sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

digest() { sha256 | cut -c 1-12; }

random_hex() { od -An -v -N "$1" -tx1 /dev/urandom | tr -d ' \n'; }

# released NAME prints a fact that `make dist` or the installer stamped on this copy.
released() { [ ! -f RELEASE ] || sed -n "s/^$1=//p" RELEASE; }

is_checkout() { [ -e .git ] && git rev-parse --git-dir >/dev/null 2>&1; }

# The version is part of every cache key, so other code must have another one.
version() {
  local name
  name=$(released version)
  if [ -z "$name" ] && is_checkout; then
    name=$(git describe --tags --always)
    [ -n "$(git status --porcelain gateway)" ] || {
      say "$name"
      return
    }
    name=$name+$(source_digest)
  fi
  say "${name:-dev+$(source_digest)}"
}

source_digest() { find gateway/cmd gateway/internal gateway/go.sum -type f -exec cksum {} + | LC_ALL=C sort | digest; }

# .state holds what the scripts generate, private keys among it.
make_state() { [ -d .state ] || mkdir -m 700 .state; }
