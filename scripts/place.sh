#!/usr/bin/env bash
# The installer's second half, run from the release that it fetched: place.sh HOME [--upgrade].
# An upgrade leaves the porthole command as it is and does not print the next step.
. "$(dirname "$0")/lib/stack.sh"
. scripts/lib/release.sh

home=${1%/}
upgrade=${2:-}
command_file=$PORTHOLE_BIN_DIR/porthole
command_mark="# Written by Porthole's installer."

check_memory() {
  local bytes
  bytes=$(docker info --format '{{.MemTotal}}')
  [ "$bytes" -ge 1800000000 ] ||
    die "Docker needs 2 GB of memory and has $((bytes / 1000000)) MB. Give its virtual machine more, or use a larger machine."
}

# check_writable FOLDER SETTING
check_writable() {
  local nearest=$1
  until [ -e "$nearest" ]; do nearest=$(dirname "$nearest"); done
  { [ -d "$nearest" ] && [ -w "$nearest" ]; } || die "$nearest is not a folder that you can write to. Set $2 to one."
}

check_home() {
  case $home in *:*) die "Docker cannot mount files from a path that holds a colon. Set PORTHOLE_HOME to another." ;; esac
  check_writable "${home:-/}" PORTHOLE_HOME
  if [ -f "$home/RELEASE" ] && [ -f "$home/scripts/porthole" ]; then
    [ "$(cd "$home" && released format)" = 1 ] || die "$home holds a newer release than this one. Nothing was changed."
  elif [ -d "${home:-/}" ] && [ ! -f "$home/.state/source" ]; then
    # The operator's settings may come first, and the gateway keeps data/ here when it runs alone.
    [ -z "$(find "$home/" -mindepth 1 -maxdepth 1 ! -name .env ! -name data ! -name lost+found ! -name .DS_Store)" ] ||
      die "$home holds other files. Set PORTHOLE_HOME to an empty or new folder."
  fi
}

check_command() {
  check_writable "$PORTHOLE_BIN_DIR" PORTHOLE_BIN_DIR
  [ ! -e "$command_file" ] || grep -qxF "$command_mark" "$command_file" ||
    die "$command_file is another program. Remove it, or set PORTHOLE_BIN_DIR to another folder."
}

keep_edits() {
  local file
  changed_files "$home" | while IFS= read -r file; do
    cmp -s "$home/$file" "$release/$file" && continue
    cp -p "$home/$file" "$home/$file.edited"
    say "You had edited $file; your copy is now $file.edited. Changes last in compose.override.yaml and searxng/settings.override.yml."
  done
}

write_command() {
  mkdir -p "$PORTHOLE_BIN_DIR"
  printf '#!/usr/bin/env bash\n%s\nexec bash %q "$@"\n' "$command_mark" "$home/scripts/porthole" >"$command_file"
  chmod +x "$command_file"
}

require_docker
check_memory
check_home
[ -n "$upgrade" ] || check_command
release=$PWD
if is_checkout; then
  release=$PWD.release
  export_release "$release"
fi

mkdir -p "$home"
cd "$home"
make_state
say "$PORTHOLE_SOURCE" >.state/source
keep_edits
copy_release "$release" "$home"
[ -e .env ] || ensure_env
[ -z "$upgrade" ] || exit 0

write_command
say "Installed Porthole $(version) in $home, and the command $command_file."
case :$PATH: in
*":$PORTHOLE_BIN_DIR:"*) ;;
*) say "Add $PORTHOLE_BIN_DIR to your PATH to call it as \`porthole\`." ;;
esac
printf '\nNext, start it:\n\n  cd %q && make up\n' "$home"
