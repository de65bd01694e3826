# shellcheck shell=bash
# A release is the committed files and RELEASE, which names the version and lists
# each file with its checksum. Whatever it does not list is the operator's.

# export_release FOLDER [FACT=VALUE...] writes this checkout's last commit as a release.
export_release() {
  local files
  mkdir -p "$1"
  git archive HEAD | tar -xf - --no-same-owner -C "$1"
  files=$(cd "$1" && find . -type f | LC_ALL=C sort | while IFS= read -r file; do sha256 "${file#./}"; done | sed 's/^/file=/')
  printf '%s\n' format=1 "version=$(git describe --tags --always)" "${@:2}" "$files" >"$1/RELEASE"
}

# release_files FOLDER lists the files of the release there.
release_files() { (cd "$1" && released file | cut -c 67-); }

# copy_release FROM TO leaves every other file in TO alone. It writes RELEASE last, so that a
# copy that was cut short can be made again. Tar makes new files, so a script that is running is safe.
copy_release() {
  mkdir -p "$2"
  release_files "$1" | tar -cf - -C "$1" -T - | tar -xf - --no-same-owner -C "$2"
  LC_ALL=C comm -23 <(release_files "$2") <(release_files "$1") | while IFS= read -r file; do rm -f "$2/$file"; done
  cp "$1/RELEASE" "$2/RELEASE"
}

# changed_files FOLDER lists the release's files that were edited there.
changed_files() {
  (cd "$1" && released file | { sha256 -c - 2>/dev/null || true; } | sed -n 's/: FAILED$//p')
}
