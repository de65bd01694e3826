# shellcheck shell=bash disable=SC2154 # appliance.sh sets the variables
# What the installer refuses, and that it has then changed nothing.

untouched() { [[ ! -e $PORTHOLE_HOME && ! -e $PORTHOLE_BIN_DIR ]] || fail "something was installed"; }

a_download_cut_anywhere_does_nothing() {
  local size length
  size=$(wc -c <"$origin/install.sh")
  for length in $(seq 1 41 $((size - 40))) $(seq $((size - 40)) $((size - 2))); do
    same "$(head -c "$length" "$origin/install.sh" | PORTHOLE_SOURCE=$origin bash 2>/dev/null)" ""
  done
  untouched
}
step a_download_cut_anywhere_does_nothing

a_missing_source_is_named() {
  refuses "Set PORTHOLE_SOURCE" install_from ""
  refuses "Could not clone" install_from "file://$work/nothing"
  refuses "no branch, tag or commit v0" install_from "file://$origin#v0"
  untouched
}
step a_missing_source_is_named

an_altered_or_unsigned_archive_is_refused() {
  PLATFORMS='' make -C "$origin" dist
  echo >>"$origin/dist/porthole.tar.gz"
  refuses "damaged or was altered" bash "$origin/dist/install.sh"
  rm "$origin/dist/SHA256SUMS"
  refuses "no SHA256SUMS" bash "$origin/dist/install.sh"
  untouched
}
step an_altered_or_unsigned_archive_is_refused

missing_or_stopped_Docker_gets_a_plain_message() {
  mkdir "$work/no-docker"
  ln -s /usr/bin/* "$work/no-docker"
  rm -f "$work/no-docker/docker"
  PATH=$work/no-docker refuses "Docker is not installed" install_from "$origin"
  PATH=$work/no-docker refuses "Docker is not installed" make -C "$origin" up
  DOCKER_HOST=unix://$work/no.sock refuses "engine does not answer" install_from "$origin"
  untouched
}
step missing_or_stopped_Docker_gets_a_plain_message

files_of_others_are_not_overwritten() {
  mkdir "$work/taken"
  echo mine >"$work/taken/porthole"
  PORTHOLE_HOME=$work/taken refuses "holds other files" install_from "$origin"
  PORTHOLE_BIN_DIR=$work/taken refuses "is another program" install_from "$origin"
  same "$(ls -A "$work/taken") $(cat "$work/taken/porthole")" "porthole mine"
  untouched
}
step files_of_others_are_not_overwritten
