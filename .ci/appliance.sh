#!/usr/bin/env bash
# Installs the last commit outside the checkout and uses it as an operator would, on a real Docker engine.
#   appliance.sh [SUITE...]   the suites are in appliance/; all of them by default
set -euo pipefail
suites=$(cd "$(dirname "$0")" && pwd)/appliance
work=$(mktemp -d)
origin=$work/origin
git clone --quiet "$suites/../.." "$origin"
git -C "$origin" checkout --quiet -B main
git -C "$origin" config user.name Test
git -C "$origin" config user.email test@example.org

project=porthole-ci-$$
export COMPOSE_PROJECT_NAME=$project PORTHOLE_PORT=18431 PORTHOLE_BIN_DIR=$work/bin
PATH=$PORTHOLE_BIN_DIR:$PATH
url=http://127.0.0.1:$PORTHOLE_PORT

# No stack here asks the real hub, and nothing listens at this address.
models=${CI_CACHE:-/var/tmp/porthole-ci}/models
PORTHOLE_MODEL_DIR=$models go run -C "$suites/../../gateway" ./cmd/porthole model pull
export HF_ENDPOINT=http://gateway:9
unset PORTHOLE_MODEL_DIR

fail() {
  echo "FAIL: $*" >&2
  return 1
}

# prints PATTERN COMMAND... succeeds, and its output matches.
prints() {
  local output
  output=$("${@:2}" 2>&1) || fail "${*:2}: $output"
  grep -qE -- "$1" <<<"$output" || fail "${*:2} did not print $1: $output"
}

# refuses PATTERN COMMAND... fails, and its output matches.
refuses() {
  local output
  if output=$("${@:2}" 2>&1); then fail "${*:2} succeeded: $output"; fi
  grep -qE -- "$1" <<<"$output" || fail "${*:2} did not print $1: $output"
}

same() { [ "$1" = "$2" ] || fail "got '$1', want '$2'"; }

# install_from SOURCE pipes the installer into bash.
install_from() { PORTHOLE_SOURCE=$1 bash <"$origin/install.sh"; }

compose() { bash scripts/compose.sh "$@"; }

inspect() { docker inspect --format "$2" "$(compose ps --quiet "$1" | head -n 1)"; }

admin_token() { sed -n 's/^PORTHOLE_TOKEN=//p' .env | tr -d '\r'; }

# status TOKEN [CURL OPTION...] is the HTTP status of a call that needs a token and no outside host.
status() { curl --noproxy '*' -sS -o /dev/null -w '%{http_code}' -H "Authorization: Bearer $1" "${@:2}" -d '{}' "$url/v1/engines"; }

# ranker TOKEN [CURL OPTION...] is its state, after the gateway has really tried it.
ranker() { curl --noproxy '*' -sS -H "Authorization: Bearer $1" "${@:2}" "$url/v1/status" | grep -oE '"name":"ranker","state":"[a-z]+' | cut -d '"' -f 8; }

# The first try may find it not yet looked for, or loading.
ranker_comes_up() {
  for _ in {1..20}; do
    [ "$(ranker "$@")" != up ] || return 0
    sleep 0.5
  done
  fail "the ranker is $(ranker "$@")"
}

remove_stack() {
  local kind filter=label=com.docker.compose.project=$project
  docker ps -aq --filter "$filter" | xargs -r docker rm --force --volumes >/dev/null
  for kind in network volume; do docker $kind ls -q --filter "$filter" | xargs -r docker $kind rm >/dev/null; done
}

clean_up() {
  remove_stack
  docker rmi "$project-gateway" "$project-gateway:previous" "$project-searxng" >/dev/null 2>&1 || true
  rm -rf "$work"
}
trap clean_up EXIT

# A suite is a list of steps that build on each other, so it ends at the first that fails.
passed=0 failed=0
step() {
  local began=$SECONDS outcome
  [ -z "$broken" ] || return 0
  set +e
  (
    set -e
    [ ! -d "$PORTHOLE_HOME" ] || cd "$PORTHOLE_HOME"
    "$1"
  ) >"$work/step.log" 2>&1 </dev/null
  outcome=$?
  set -e
  if [ $outcome = 0 ]; then
    passed=$((passed + 1))
    echo "ok    $suite: ${1//_/ } ($((SECONDS - began)) s)"
  else
    failed=$((failed + 1)) broken=true
    echo "FAIL  $suite: ${1//_/ }; the rest of this suite did not run"
    tail -n 100 "$work/step.log"
  fi
}

[ $# -gt 0 ] || set -- installer from-git from-archive
cd "$work"
for suite in "$@"; do
  export PORTHOLE_HOME="$work/$suite/Porthole's home"
  broken=
  # shellcheck source=/dev/null
  . "$suites/$suite.sh"
  remove_stack
done
echo "$passed passed, $failed failed"
[ $failed = 0 ]
