#!/usr/bin/env bash
# Moves to the newest release and its images, and goes back if they do not become healthy.
. "$(dirname "$0")/lib/stack.sh"
. scripts/lib/release.sh

previous_files=$PWD/.state/previous

take_newest() {
  if is_checkout; then
    git pull --quiet --ff-only || die "git could not move this checkout forward; the reason is above. Nothing was changed."
    return
  fi
  local source=${PORTHOLE_SOURCE:-${previous_source:-$(released source)}}
  [ -n "$source" ] || die "This copy does not know where it came from. Run: PORTHOLE_SOURCE=<git URL or archive> make upgrade"
  rm -rf "$previous_files"
  copy_release . "$previous_files"
  PORTHOLE_SOURCE=$source PORTHOLE_HOME=$PWD bash install.sh --upgrade
}

# go_back [STATUS OF up.sh]
go_back() {
  trap '' INT TERM HUP PIPE
  local failed build=()
  failed=$(version)
  say "Going back to $previous." >&2
  if is_checkout; then git reset --quiet --keep "$previous_commit"; else copy_release "$previous_files" .; fi
  [ -z "$previous_source" ] || say "$previous_source" >.state/source
  # The image that worked is safer than a new build of the same code.
  if [ -n "$previous_image" ] && docker tag "$image:previous" "$image"; then build=(--no-build); fi
  [ "${1:-}" != "$settings_refused" ] || die "$failed refuses the settings; the reason is above. $previous is still in place."
  bash scripts/up.sh ${build[@]+"${build[@]}"} >/dev/null ||
    die "Neither $failed nor $previous starts, so the cause is likely in .env or an override file. The files are those of $previous."
  die "$failed did not become healthy, so $previous is running again. Settings, tokens and archives are as they were."
}

require_docker
require_own_project
make_state
previous=$(version)
previous_commit=$(! is_checkout || git rev-parse HEAD)
previous_source=$(cat .state/source 2>/dev/null || true)
image=$(project_name)-gateway
previous_image=$(docker images --quiet "$image:latest")
[ -z "$previous_image" ] || docker tag "$image" "$image:previous"

take_newest
trap go_back INT TERM HUP
bash scripts/up.sh || go_back $?
trap - INT TERM HUP

docker image prune --force --filter label=org.opencontainers.image.title=Porthole >/dev/null || true
say
if [ "$(version)" = "$previous" ]; then say "$previous is the newest version."; else say "Upgraded from $previous to $(version)."; fi
# A SearXNG that was moved past the pinned image keeps moving.
[ ! -f .state/searxng-image ] || bash scripts/upgrade-searxng.sh
