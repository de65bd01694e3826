# shellcheck shell=bash
# Gives CI a Docker engine: the machine's own with the real images if one answers,
# and otherwise that of ../shared/offline-docker, with its stand-in images.

offline_docker=$PWD/../shared/offline-docker

choose_engine() {
  offline=
  ! docker info >/dev/null 2>&1 || return 0
  offline=true
  [ -f "$offline_docker" ] || {
    echo "No Docker engine answers, and there is no $offline_docker." >&2
    exit 1
  }
  # One that someone else started is theirs to stop.
  if on_engine docker info >/dev/null 2>&1; then offline=borrowed; fi
  export SEARXNG_IMAGE=standin/searxng VALKEY_IMAGE=standin/valkey RENDERER_IMAGE=standin/headless-shell
  export GO_IMAGE=standin/golang-compiled PROXY_IMAGE=standin/nginx BASE_IMAGE=standin/debian
}

on_engine() {
  if [ -n "$offline" ]; then bash "$offline_docker" run "$@"; else "$@"; fi
}

# stand_in NAME FOLDER DOCKERFILE
stand_in() {
  printf '%s\n' "$3" >"$2/Dockerfile"
  on_engine docker build --quiet --tag "standin/$1" "$2"
}

start_engine() {
  [ -n "$offline" ] || return 0
  local work
  work=$(mktemp -d)
  bash "$offline_docker" up gateway
  # With this machine's compiled packages in it, the image build does not compile them again.
  stand_in golang-compiled "$CI_CACHE/compiled" $'FROM standin/golang\nENV GOCACHE=/compiled\nCOPY . /compiled'
  # Debian's nginx, on a stand-in that has wget as the real image does.
  (cd "$work" && apt-get download -qq -o APT::Sandbox::User=root nginx && dpkg -x nginx_*.deb .)
  stand_in nginx "$work" $'FROM standin/searxng\nCOPY usr/sbin/nginx /usr/sbin/'
  rm -rf "$work"
}

stop_engine() { [ "$offline" != true ] || bash "$offline_docker" down; }
