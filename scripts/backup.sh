#!/usr/bin/env bash
# backup.sh save|restore FILE: the operator's settings, and the volume with tokens and archives.
. "$(dirname "$0")/lib/stack.sh"

settings=(.env compose.override.yaml compose.override.yml searxng/settings.override.yml)

# A container that is never started gives `docker cp` the volume, whether or not the stack runs.
open_volume() {
  local image
  image=$(gateway_image)
  holder=$(docker create --pull never --volume "$volume:/data" "${image:-$(project_name)-gateway}" 2>/dev/null) ||
    die "The gateway's image is missing. Run \`make up\` first."
}

save() {
  local file=${1:-porthole-backup-$(date +%Y%m%d-%H%M%S).tar.gz} name names=(format data.tar)
  [ ! -e "$file" ] || die "$file exists. Give FILE another name."
  say 1 >"$work/format"
  docker cp "$holder:/data/." - >"$work/data.tar"
  mkdir "$work/searxng"
  for name in "${settings[@]}"; do
    [ -f "$name" ] || continue
    cp "$name" "$work/$name"
    names+=("$name")
  done
  tar -czf "$work/backup" -C "$work" "${names[@]}"
  mv "$work/backup" "$file"
  say "Saved $file. It holds the administrator's token, so keep it private."
}

restore() {
  local name
  [ -f "$1" ] || die "Name the backup: make restore FILE=porthole-backup-….tar.gz"
  { tar -xzf "$1" --no-same-owner -C "$work" && [ -f "$work/data.tar" ]; } || die "$1 is not a whole backup of Porthole. Nothing was changed."
  [ "$(cat "$work/format")" = 1 ] || die "$1 was made by a newer Porthole. Run \`make upgrade\` first."
  [ -z "$(docker cp "$holder:/data/." - | tar -tvf - | awk '/^-/ && !/\.lock$/')" ] ||
    die "This installation has tokens or archives of its own, and a restore would mix with them. To drop them: make down && docker volume rm $volume && make up"
  docker cp - "$holder:/data" <"$work/data.tar"
  for name in "${settings[@]}"; do
    [ -f "$work/$name" ] || continue
    [ ! -f "$name" ] || cp -p "$name" ".state/${name##*/}.before-restore"
    cat "$work/$name" >"$name"
  done
  say "Restored $1. The settings that it replaced are in .state/. Next: make up"
}

require_docker
require_own_project
volume=$(project_name)_data
docker volume inspect "$volume" >/dev/null 2>&1 || die "This installation has no data volume yet. Run \`make up\` first."
make_state
umask 077
open_volume
work=$(mktemp -d .state/backup.XXXXXX) # not /tmp, which may be too small for the archives
trap 'rm -rf "$work"; docker rm "$holder" >/dev/null' EXIT
"$1" "${2/#\~\//$HOME/}"
