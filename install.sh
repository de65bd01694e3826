#!/usr/bin/env bash
# Installs Porthole, or puts a newer release over an installed one. It checks
# everything before it changes anything, asks nothing and needs no root.
#
#   PORTHOLE_SOURCE   a git URL (URL#tag pins a version), or the URL or path of a release's porthole.tar.gz
#   PORTHOLE_SHA256   the archive's checksum; by default it is read from the SHA256SUMS beside the archive
#   PORTHOLE_HOME     where to install (~/.local/share/porthole)
#   PORTHOLE_BIN_DIR  where to put the porthole command (~/.local/bin)
#
# Nothing runs before the last line, so a download that was cut off does nothing.

# `make dist` writes the release's own address here.
stamped_source() { printf %s ''; }

die() {
  printf 'porthole: %s\n' "$*" >&2
  exit 1
}

need() { command -v "$1" >/dev/null 2>&1 || die "$1 is needed and was not found. Install it and run this again."; }

absolute() {
  case $1 in
  /*) printf '%s\n' "$1" ;;
  \~/*) printf '%s\n' "$HOME/${1#*/}" ;;
  *) printf '%s\n' "$PWD/$1" ;;
  esac
}

# shown hides the password in an address.
shown() { printf '%s\n' "$1" | sed -E 's|://[^/]*@|://|'; }

check_platform() {
  case $(uname -s)/$(uname -m) in
  Linux/x86_64 | Linux/aarch64 | Linux/arm64 | Darwin/x86_64 | Darwin/arm64) ;;
  *) die "Linux (WSL 2 too) or macOS on amd64 or arm64 is needed; this is $(uname -srm)." ;;
  esac
}

choose_source() {
  local source=${PORTHOLE_SOURCE:-$(stamped_source)} here=
  [ ! -f "${BASH_SOURCE[0]:-}" ] || here=$(dirname "${BASH_SOURCE[0]}")
  [ -n "$source" ] || [ -z "$here" ] || [ ! -e "$here/.git" ] || source=$(cd "$here" && pwd)
  [ -n "$source" ] || [ ! -f "$1/.state/source" ] || source=$(cat "$1/.state/source")
  case $source in
  '') die "Set PORTHOLE_SOURCE to Porthole's git URL, or to the URL or path of a release's porthole.tar.gz." ;;
  *:*) printf '%s\n' "$source" ;;
  *) absolute "$source" ;;
  esac
}

# download SOURCE FILE
download() {
  case $1 in
  https://*) need curl && curl -fsSL --retry 2 --connect-timeout 20 --proto-redir =https -o "$2" "$1" ;;
  http://*) need curl && curl -fsSL --retry 2 --connect-timeout 20 -o "$2" "$1" ;;
  *) cp "${1#file://}" "$2" ;;
  esac
}

# unpack_archive SOURCE WORK leaves the release in WORK/porthole.
unpack_archive() {
  local expected=${PORTHOLE_SHA256:-} found
  download "$1" "$2/archive" || die "Could not get $(shown "$1"). Nothing was changed."
  if [ -z "$expected" ]; then
    download "${1%/*}/SHA256SUMS" "$2/sums" || die "There is no SHA256SUMS beside the archive. Put it there, or set PORTHOLE_SHA256."
    expected=$(tr -d '\r' <"$2/sums" | awk -v name="${1##*/}" '$2 == name || $2 == "*" name { print $1 }')
    [ -n "$expected" ] || die "SHA256SUMS does not list ${1##*/}. Keep the archive's own name, or set PORTHOLE_SHA256."
  fi
  found=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$2/archive")
  [ "${found%% *}" = "$(printf %s "$expected" | tr A-F a-f)" ] ||
    die "The archive is damaged or was altered: its SHA-256 is ${found%% *}, not $expected. Nothing was changed."
  tar -xzf "$2/archive" --no-same-owner -C "$2"
}

# clone SOURCE WORK does the same from a repository.
clone() {
  local url=${1%#*}
  need git
  GIT_TERMINAL_PROMPT=0 git clone --quiet --config core.autocrlf=false -- "$url" "$2/porthole" ||
    die "Could not clone $(shown "$url"). Nothing was changed."
  [ "$url" = "$1" ] || git -C "$2/porthole" checkout --quiet "${1##*#}" -- || die "The repository has no branch, tag or commit ${1##*#}."
}

main() {
  [ -n "${BASH_VERSION:-}" ] || die "This script needs bash. Pipe it into bash, not sh."
  set -euo pipefail
  local home source
  check_platform
  need make
  need tar
  home=$(absolute "${PORTHOLE_HOME:-$HOME/.local/share/porthole}")
  source=$(choose_source "$home")
  PORTHOLE_BIN_DIR=$(absolute "${PORTHOLE_BIN_DIR:-$HOME/.local/bin}")
  export PORTHOLE_BIN_DIR

  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  printf 'Getting %s\n' "$(shown "$source")"
  case $source in
  *.tar.gz | *.tgz) unpack_archive "$source" "$work" ;;
  *) clone "$source" "$work" ;;
  esac
  [ -f "$work/porthole/scripts/place.sh" ] || die "$(shown "$source") is not a release of Porthole."
  # Each release knows what it needs of this machine, and how to lay itself out.
  PORTHOLE_SOURCE=$source bash "$work/porthole/scripts/place.sh" "$home" "$@"
}

# The braces make a cut inside this line an error too. Standard input may be this script.
{ main "$@" </dev/null; }
