# shellcheck shell=bash
# Reads and creates .env. Its text is never run.

# Compose reads a byte order mark and CRLF, but not the UTF-16 that Notepad and PowerShell can write.
recode_env() {
  [ -f .env ] || return 0
  [ -r .env ] || die "$PWD/.env cannot be read. Run this as the user who owns it."
  case $(od -An -N 2 -tx1 .env | tr -d ' ') in
  fffe | feff)
    local text
    text=$(iconv -f UTF-16 -t UTF-8 .env) || die ".env is not valid UTF-16. Save it as UTF-8."
    say "$text" >.env
    say "Saved .env as UTF-8, since Docker Compose cannot read UTF-16." >&2
    ;;
  esac
}

env_text() { [ ! -f .env ] || LC_ALL=C tr -d '\r' <.env | LC_ALL=C sed $'1s/^\xef\xbb\xbf//'; }

# setting NAME prints its value in the environment or else in .env.
setting() {
  if [ -n "${!1:-}" ]; then
    say "${!1}"
    return
  fi
  env_text | LC_ALL=C sed -n -E "s/^[[:space:]]*(export[[:space:]]+)?$1[[:space:]]*=[[:space:]]*//p" | tail -n 1 |
    LC_ALL=C sed -E -e "s/^'([^']*)'.*/\\1/" -e t -e 's/^"([^"]*)".*/\1/' -e t -e 's/[[:space:]]+(#.*)?$//'
}

# path_setting NAME is a setting that names a file, as an absolute path.
path_setting() {
  local path
  path=$(setting "$1")
  case $path in
  '' | /*) say "$path" ;;
  \~/*) say "$HOME/${path#*/}" ;;
  *) say "$PWD/$path" ;;
  esac
}

# ensure_env creates .env if it is missing, and gives each secret that has no value a fresh one.
ensure_env() {
  local name line text
  [ -e .env ] || (umask 077 && cat .env.example >.env)
  for name in PORTHOLE_TOKEN SEARXNG_SECRET; do
    [ -z "$(unset "$name" && setting "$name")" ] || continue
    line=$name=$(random_hex 24)
    text=$(env_text | LC_ALL=C sed "s/^$name=\$/$line/")
    chmod 600 .env
    say "$text" >.env
    [ -n "$(unset "$name" && setting "$name")" ] || say "$line" >>.env
  done
}

# shell_settings names the gateway's settings that are set in the environment.
shell_settings() { compgen -e | grep -E '^(PORTHOLE|EXA|TAVILY|FIRECRAWL|OLOSTEP)_' | grep -vE '^PORTHOLE_(SOURCE|SHA256|HOME|BIN_DIR)$' || true; }
