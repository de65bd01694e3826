# shellcheck shell=bash disable=SC2154 # appliance.sh sets the variables
# An install from a git URL, the running stack, and its upgrades.

the_installer_writes_fresh_secrets_and_keeps_them() {
  umask 077 # the containers must still be able to read their configuration
  prints "make up" install_from "file://$origin"
  cd "$PORTHOLE_HOME"
  same "$(stat -c %a .env)" 600
  same "$(grep -cE '^(PORTHOLE_TOKEN|SEARXNG_SECRET)=[0-9a-f]{48}$' .env)" 2
  printf 'PORTHOLE_BLOCK_DOMAINS=blocked.example\r\n# no line end' >>.env
  cp .env "$work/env"
  install_from "file://$origin"
  cmp .env "$work/env"
}
step the_installer_writes_fresh_secrets_and_keeps_them

make_up_prints_how_to_connect() {
  refuses "not running" porthole version
  make up >"$work/up.log" 2>&1 || fail "$(cat "$work/up.log")"
  prints "$url/mcp" cat "$work/up.log"
  prints "Bearer $(admin_token)" porthole connect claude-code
  same "$(status "$(admin_token)") $(status wrong)" "200 401"
  prints "gateway" make logs
}
step make_up_prints_how_to_connect

make_up_goes_on_without_the_model_and_pulls_it_when_it_can() {
  prints "ranked by their words alone" cat "$work/up.log"
  same "$(ranker "$(admin_token)")" off
  cat >"$work/hub.conf" <<END
daemon off; pid /tmp/pid; user root; events {}
http {
  access_log off;
  $(printf '%s_temp_path /tmp; ' client_body proxy fastcgi uwsgi scgi)
  server { listen 8080; location ~ ^/Xenova/([^/]+)/resolve/[0-9a-f]+/(.+) { alias /models/\$1/\$2; } }
}
END
  trap 'docker rm --force "$project-hub"' EXIT
  docker run --detach --name "$project-hub" --network "${project}_default" --network-alias hub --volume "$work/hub.conf:/hub.conf:ro" \
    --volume "$models:/models:ro" --entrypoint nginx "${PROXY_IMAGE:-nginx:alpine}" -e stderr -c /hub.conf
  HF_ENDPOINT=http://hub:8080 prints "Downloading onnx" bash scripts/up.sh --no-build
  ranker_comes_up "$(admin_token)"
  prints /usr/lib/.*/libonnxruntime.so.1.21 compose exec -T gateway sh -c 'cat /proc/[0-9]*/maps'
  refuses "" grep -i "schema error" <(compose logs gateway)
}
step make_up_goes_on_without_the_model_and_pulls_it_when_it_can

the_command_runs_in_the_container() {
  prints "$(git -C "$origin" describe --tags --always)" porthole version
  refuses domain_refused porthole fetch http://blocked.example/
  porthole token add alice >"$work/alice"
  same "$(status "$(cat "$work/alice")")" 200
  coproc porthole stdio
  echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"ci","version":"1"}}}' >&"${COPROC[1]}"
  prints serverInfo timeout 30 head -n 1 /dev/stdin <&"${COPROC[0]}"
}
step the_command_runs_in_the_container

the_containers_are_confined() {
  local service
  for service in gateway searxng valkey renderer; do
    same "$(inspect $service '{{.HostConfig.ReadonlyRootfs}} {{.HostConfig.CapDrop}} {{len .HostConfig.CapAdd}} {{ne .HostConfig.Memory 0}} {{ne .Config.User ""}}')" "true [ALL] 0 true true"
  done
  same "$(compose exec -T gateway find /usr -type f -perm /6000)" ""
  same "$(compose ps --format '{{.Ports}}' | grep -oE '[^ ]+->')" "127.0.0.1:$PORTHOLE_PORT->"
}
step the_containers_are_confined

reaches() { compose exec -T renderer timeout 2 bash -c "</dev/tcp/$1/$2"; }

the_renderer_reaches_the_gateway_alone() {
  local address='{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}'
  reaches gateway 8000
  refuses "" reaches "$(inspect searxng "$address")" 8080
  refuses "" reaches "$(inspect valkey "$address")" 6379
  # The host has no address on that network.
  same "$(ip -4 -o address show "br-$(docker network ls -q --filter "name=${project}_render")")" ""
}
step the_renderer_reaches_the_gateway_alone

make_smoke_leaves_the_running_stack_and_nothing_else() {
  local before
  everything() { docker ps -aq | xargs docker inspect --format '{{.Id}} {{.State.StartedAt}}' && docker network ls -q && docker volume ls -q; }
  before=$(everything)
  make smoke
  same "$(everything)" "$before"
}
step make_smoke_leaves_the_running_stack_and_nothing_else

a_second_stack_is_told_what_is_in_its_way() {
  refuses "Another Porthole runs from" make -C "$origin" up
  export COMPOSE_PROJECT_NAME=$project-second GATEWAY_IMAGE=$project-gateway
  trap 'bash "$origin/scripts/compose.sh" down --volumes' EXIT
  refuses "Port $PORTHOLE_PORT is taken" make -C "$origin" up
}
step a_second_stack_is_told_what_is_in_its_way

a_misspelt_setting_is_named_and_the_stack_runs_on() {
  local before target
  state() { inspect gateway '{{.Id}} {{.State.StartedAt}}' && cat RELEASE; }
  before=$(state)
  printf '\nPORTHOLE_BLOCK_DOMAIN=other.example\n' >>.env
  for target in up upgrade; do
    refuses '"PORTHOLE_BLOCK_DOMAIN" is not a setting; the closest is PORTHOLE_BLOCK_DOMAINS' make $target
  done
  cat "$work/env" >.env
  same "$(state)" "$before"
}
step a_misspelt_setting_is_named_and_the_stack_runs_on

make_upgrade_keeps_what_is_the_operators() {
  echo 'services: {gateway: {labels: {lab: tides}}}' >compose.override.yaml
  echo 'search: {default_lang: fr}' >searxng/settings.override.yml
  echo '# mine' >>valkey/valkey.conf
  git -C "$origin" mv LICENSE COPYING
  git -C "$origin" commit --quiet --message "A newer release"
  prints "Upgraded from" make upgrade
  prints "$(git -C "$origin" describe --tags --always)" porthole version
  same "$(find . -maxdepth 1 -name COPYING -o -name LICENSE)" ./COPYING
  cmp .env "$work/env"
  same "$(status "$(cat "$work/alice")")" 200
  same "$(inspect gateway '{{.Config.Labels.lab}}')" tides
  ranker_comes_up "$(admin_token)"
  prints '^# mine' cat valkey/valkey.conf.edited
  prints 'default_lang: fr.*' compose exec -T searxng sh -c "cat \$SEARXNG_SETTINGS_PATH"
  prints '^ *- json' cat searxng/settings.merged.yml
}
step make_upgrade_keeps_what_is_the_operators

make_upgrade_goes_back_from_a_release_that_is_not_healthy() {
  local before
  before=$(porthole version)
  echo 'no-such-directive' >>"$origin/valkey/valkey.conf"
  touch "$origin/NEW"
  git -C "$origin" add NEW valkey
  git -C "$origin" commit --quiet --message "A broken release"
  refuses "is running again" make upgrade
  git -C "$origin" reset --quiet --hard HEAD~2
  same "$(porthole version)" "$before"
  [ ! -e NEW ] || fail "a file of the broken release stayed"
  same "$(compose ps --format '{{.Health}}' | xargs)" "healthy healthy healthy healthy"
  same "$(status "$(cat "$work/alice")")" 200
}
step make_upgrade_goes_back_from_a_release_that_is_not_healthy

make_upgrade_searxng_keeps_only_a_healthy_image() {
  local good
  export SEARXNG_IMAGE=$project-searxng
  docker tag "$(inspect searxng '{{.Image}}')" "$SEARXNG_IMAGE"
  bash scripts/up.sh --no-build
  # There is no registry here, so a pull builds the newer image.
  mkdir "$work/no-registry"
  install /dev/stdin "$work/no-registry/docker" <<'END'
#!/bin/sh
PATH=${PATH#*:}
[ "$1" = pull ] || exec docker "$@"
printf 'FROM %s\n%s\n' "$3" "$CHANGE" | docker build --tag "$3" -
END
  PATH=$work/no-registry:$PATH
  CHANGE="LABEL newer=yes" prints "now runs the newest" make upgrade-searxng
  good=$(inspect searxng '{{.Image}} {{.Config.Labels.newer}}')
  CHANGE='ENTRYPOINT ["false"]' refuses "previous image is running again" make upgrade-searxng
  same "$(inspect searxng '{{.Image}} {{.Config.Labels.newer}} {{.State.Health.Status}}')" "${good% *} yes healthy"
}
step make_upgrade_searxng_keeps_only_a_healthy_image

a_backup_restores_into_a_new_installation() {
  make down
  make backup FILE="$work/backup.tar.gz"
  refuses "" grep MiniLM <(tar -xzOf "$work/backup.tar.gz" data.tar | tar -tf -)
  refuses "tokens or archives of its own" make restore FILE="$work/backup.tar.gz"
  docker volume rm "${project}_data"
  rm .env compose.override.yaml
  bash scripts/up.sh --no-build
  same "$(status "$(cat "$work/alice")")" 401
  make restore FILE="$work/backup.tar.gz"
  bash scripts/up.sh --no-build
  cmp .env "$work/env"
  same "$(status "$(cat "$work/alice")") $(status "$(admin_token)")" "200 200"
  ranker_comes_up "$(admin_token)"
  porthole token add bob # the gateway's user still owns the files
}
step a_backup_restores_into_a_new_installation
