# shellcheck shell=bash
# Builds the images, lays out what the containers mount, and starts them.

# build_image [COMPOSE OPTION...]
build_image() {
  local ca
  ca=$(path_setting PORTHOLE_CA_FILE)
  if [ -r "$ca" ]; then cat "$ca" >gateway/extra-ca.pem; else rm -f gateway/extra-ca.pem; fi
  PORTHOLE_VERSION=$(version) compose "$@" build gateway </dev/null ||
    die "The image did not build; the reason is above. Behind a proxy, set HTTPS_PROXY and PORTHOLE_CA_FILE in .env."
}

# The containers do not run as the operator, so they get a copy of each private file, inside .state.
share_file() {
  local path copy=$PWD/.state/$1.pem
  path=$(path_setting "$1")
  [ "$path" != "$copy" ] || return 0
  if [ -z "$path" ]; then
    rm -f "$copy"
    return
  fi
  { [ -f "$path" ] && [ -r "$path" ]; } || die "$1=$path: expected a file that you can read."
  cat "$path" >"$copy"
  chmod 644 "$copy"
  export "$1=$copy"
}

# Keys change in the vault while the gateway runs, so it reads the folder itself, through its group.
share_vault() {
  local path
  path=$(path_setting AGENT_VAULT_DIR)
  [ -n "$path" ] || return 0
  [ -d "$path" ] || die "AGENT_VAULT_DIR=$path: expected a folder."
  [ -z "$(find -L "$path" -maxdepth 1 ! -perm -040)" ] ||
    die "The gateway reads AGENT_VAULT_DIR through its group. Run: chmod -R g+rX '$path'"
  AGENT_VAULT_GROUP=$(stat -L -c %g "$path" 2>/dev/null || stat -L -f %g "$path")
  export AGENT_VAULT_DIR=$path AGENT_VAULT_GROUP
}

# SearXNG reads one settings file, so the operator's is merged into ours by the Python of its image.
merge_searxng_settings() {
  local merged
  if [ ! -f searxng/settings.override.yml ]; then
    rm -f searxng/settings.merged.yml
    return
  fi
  merged=$(compose --progress quiet run --rm --no-deps -T --entrypoint sh searxng \
    -c "PATH=/usr/local/searxng/.venv/bin:\$PATH exec python3 - /etc/searxng" <scripts/merge-settings.py) ||
    die "searxng/settings.override.yml could not be applied; the reason is above."
  say "$merged" >searxng/settings.merged.yml
  chmod a+r searxng/settings.merged.yml
}

# Compose replaces a container whose environment changed, so each gets a digest of the files that it mounts.
files_digest() { say "MOUNTED_FILES=$({ find "$@" -type f -exec cksum {} + 2>/dev/null || true; } | LC_ALL=C sort | digest)"; }

prepare_mounts() {
  make_state
  share_file PORTHOLE_CA_FILE
  share_file PORTHOLE_TLS_CERT
  share_file PORTHOLE_TLS_KEY
  share_vault
  find searxng valkey stack \( -type d ! -perm -005 -o ! -perm -004 \) -exec chmod a+rX {} +
  merge_searxng_settings
  export PORTHOLE_COMMAND=$PWD/scripts/porthole # what client set-ups name
  {
    files_digest .state/*.pem
    shell_settings # a bare name takes its value from the environment
  } >.state/gateway.env
  {
    files_digest searxng .state/PORTHOLE_CA_FILE.pem
    [ ! -f searxng/settings.merged.yml ] || say SEARXNG_SETTINGS_PATH=/etc/searxng/settings.merged.yml
  } >.state/searxng.env
  files_digest valkey >.state/valkey.env
  files_digest stack/renderer >.state/renderer.env
  files_digest stack/proxy .state/*.pem >.state/proxy.env
}

# The status of a script whose settings the gateway refused, before any container was replaced.
settings_refused=78

# check_settings has the gateway read its settings in a container of its own, so that a mistake leaves
# the running stack alone. `connect` reads them all and contacts nothing; its status 2 is a bad setting.
check_settings() {
  local reason status=0
  reason=$(compose --progress quiet run --rm --no-deps -T gateway connect claude-code 2>&1 >/dev/null </dev/null) || status=$?
  [ $status = 2 ] || return 0 # starting the stack explains any other failure
  say "$reason" >&2
  say "porthole: Correct that in .env, compose.override.yaml or the environment, and run this again. No container was changed." >&2
  exit $settings_refused
}

# start_stack returns once every container is healthy, and otherwise ends the script with the reason.
start_stack() {
  prepare_mounts
  check_settings
  compose --ansi never up --detach --no-build --quiet-pull --remove-orphans --wait --wait-timeout 180 2>&1 | tee .state/up.log |
    awk '!/ (Creat|Recreat|Start|Stopp|Remov|Runn|Wait)[a-z]* *$/ && !seen[$0]++ { print; fflush() }' && return
  local port bind
  port=$(setting PORTHOLE_PORT) bind=$(setting PORTHOLE_BIND)
  if grep -qiE 'port is already allocated|address already in use|only one usage of each socket' .state/up.log; then
    forget_publisher
    die "Port ${port:-8000} is taken by another program. Stop that program, or set PORTHOLE_PORT in .env to a free port."
  elif grep -qiE "can(not|'t) assign requested address" .state/up.log; then
    forget_publisher
    die "PORTHOLE_BIND=$bind is not an address of this machine. Use 127.0.0.1, or 0.0.0.0 for all of its addresses."
  fi
  show_unhealthy
  die "The stack did not start; the reason is above."
}

# get_model gives the running gateways their model: from PORTHOLE_MODEL_DIR on this machine, or else the hub. They work without it.
get_model() {
  local dir model=all-MiniLM-L6-v2
  dir=$(path_setting PORTHOLE_MODEL_DIR)
  if [ -n "$dir" ]; then
    tar -chf - -C "$dir" $model | compose exec -T gateway tar -xf - -C /data/models ||
      say "PORTHOLE_MODEL_DIR=$dir: expected a folder that holds $model, so nothing was copied." >&2
  fi
  compose exec -T gateway porthole model pull --if-used </dev/null ||
    say "Passages are ranked by their words alone until the model is there. Run \`make up\` again to get it; docs/ranker.md has the ways." >&2
}

# Docker can start a container that once failed to get its port with no network at all.
forget_publisher() {
  { containers gateway --all --filter status=created && containers proxy --all --filter status=created; } | xargs docker rm >/dev/null 2>&1 || true
}

show_unhealthy() {
  local service
  for service in $(compose ps --all --format '{{.Service}} {{.State}}/{{.Health}}' 2>/dev/null | awk '$2 ~ /^(restarting|exited)|unhealthy/ { print $1 }' | sort -u); do
    printf '\n%s is not healthy. The end of its log:\n' "$service" >&2
    compose logs --no-log-prefix --tail 15 "$service" | awk '!seen[$0]++' >&2
  done
}
