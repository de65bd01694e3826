#!/usr/bin/env bash
# trial.sh smoke|faults starts a throw-away copy of the stack on offline fixtures, runs that
# suite of gateway/cmd/fixture against it, and removes it. The copy has its own name, folder,
# secrets and networks and publishes no port, so a running stack is not touched.
. "$(dirname "$0")/lib/stack.sh"

suite=$1

# Of the operator's settings the copy takes the images and the number of replicas alone.
write_settings() {
  local name
  for name in VALKEY_IMAGE RENDERER_IMAGE PROXY_IMAGE; do say "$name=$(setting $name)"; done
  cat <<END
GATEWAY_IMAGE=$(gateway_image)
SEARXNG_IMAGE=$(searxng_image)
PORTHOLE_REPLICAS=$(replicas)
PORTHOLE_ALLOW_PRIVATE=fixture:8080
PORTHOLE_ALLOWED_HOSTS=gateway,proxy
END
  # The smoke test asks whether Valkey is used, not whether a busy machine answers in 10 ms.
  [ "$suite" != smoke ] || say PORTHOLE_VALKEY_TIMEOUT=2s
}

# The build needs the operator's proxy, so it runs before the copy's settings take over.
build() {
  [ -n "$(gateway_image)" ] || build_image
  GATEWAY_IMAGE=$COMPOSE_PROJECT_NAME-fixture build_image -f stack/fixtures-build.yaml
} >"$copy/build.log" 2>&1

enter_copy() {
  local name
  write_settings >"$copy/.env"
  cp -R compose.yaml stack valkey "$copy"
  mkdir "$copy/searxng"
  cp stack/fixtures-searxng.yml "$copy/searxng/settings.yml"
  cp stack/fixtures.yaml "$copy/compose.override.yaml"
  for name in $(shell_settings) $(compgen -e | grep -iE '^(SEARXNG_|VALKEY_|AGENT_VAULT_|(https|no)_proxy$)'); do unset "$name"; done
  cd "$copy"
  ensure_env
}

started_at() { docker inspect --format '{{.State.StartedAt}}' "$1"; }

# Docker does not restart what `docker kill` ended, so a crash comes from a shell that sees only the container's processes.
crash() {
  local before shell deadline=$((SECONDS + 30))
  before=$(started_at "$1")
  shell=$(docker inspect --format '{{.Image}}' "$(containers valkey)")
  docker run --rm --network none --pid "container:$1" --entrypoint sh "$shell" -c 'kill -9 -1' || true # it dies with them
  while [ "$(started_at "$1")" = "$before" ]; do
    [ $SECONDS -lt $deadline ] || return 1
    sleep 0.1
  done
}

# act VERB SERVICE does what the client asks to one container of a service.
act() {
  local id
  id=$(containers "$2" --all | sort | head -n 1)
  [ -n "$id" ] && case $1 in
  crash) crash "$id" ;;
  kill | start | pause | unpause | restart) docker "$1" "$id" ;;
  *) false ;;
  esac >/dev/null
}

# The client has no Docker socket: it prints "@ VERB SERVICE" and waits for a line in reply.
run_client() {
  local line door=gateway
  [ "$(replicas)" = 1 ] || door=proxy
  mkfifo replies
  exec 3<>replies
  compose --progress quiet run --rm --no-deps -T client "$suite" "http://$door:8000" "$(replicas)" <&3 | while IFS= read -r line; do
    case $line in
    "@ "*)
      read -r _ verb service <<<"$line"
      if act "$verb" "$service" </dev/null; then say ok; else say failed; fi >&3
      ;;
    *) say "$line" ;;
    esac
  done
}

remove_copy() {
  local status=$? ids
  trap '' INT TERM HUP PIPE
  set +e
  if [ $status != 0 ]; then
    if [ "$PWD" = "$copy" ]; then compose logs --tail 20; else cat "$copy/build.log"; fi >&2
    say "The $suite test failed." >&2
  fi
  ids=$(docker ps -aq --filter "label=com.docker.compose.project=$COMPOSE_PROJECT_NAME")
  [ -z "$ids" ] || say "$ids" | xargs docker rm --force --volumes >/dev/null
  [ "$PWD" != "$copy" ] || compose --progress quiet down --volumes
  docker rmi "$COMPOSE_PROJECT_NAME-gateway" "$COMPOSE_PROJECT_NAME-fixture" >/dev/null 2>&1
  rm -rf "$copy"
  exit $status
}

require_docker
make_state
COMPOSE_PROJECT_NAME=porthole-$suite-$(random_hex 4)
export COMPOSE_PROJECT_NAME
copy=$PWD/.state/$COMPOSE_PROJECT_NAME # not /tmp, which some engines cannot mount
mkdir "$copy"
trap remove_copy EXIT
trap 'exit 130' INT TERM HUP PIPE

say "Building the images (a few minutes the first time)"
(build) || exit
enter_copy
say "Starting a throw-away copy of the stack"
start_stack >/dev/null
run_client
