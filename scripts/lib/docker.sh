# shellcheck shell=bash
# Finds Docker, and calls Compose with this installation's files and images.

# at_least FOUND NEEDED compares two versions. A build with no number is taken to be recent.
at_least() {
  case $1 in [0-9]*) ;; *) return 0 ;; esac
  [ "$(printf '%s\n' "$1" "$2" | sort -t . -k 1,1n -k 2,2n -k 3,3n | head -n 1)" = "$2" ]
}

require_engine() {
  have docker || die "Docker is not installed. Install Docker Engine or Docker Desktop, or use \`make run\`, which needs only Go."
  engine_version=$(docker version --format '{{.Server.Version}}' 2>&1) && return
  case $engine_version in
  *"permission denied"*) die "This user may not use Docker. Join the docker group (sudo usermod -aG docker \"\$USER\") and log in again." ;;
  *) die "Docker is installed, but its engine does not answer. Start Docker Desktop, or run: sudo systemctl enable --now docker" ;;
  esac
}

require_docker() {
  local found
  require_engine
  at_least "$engine_version" 20.10 || die "Docker Engine 20.10 or later is needed; this is $engine_version."
  found=$(docker compose version --short 2>/dev/null) || die "Docker Compose is missing. Install its plugin (the package docker-compose-plugin)."
  at_least "${found#v}" 2.24.4 || die "Docker Compose 2.24.4 or later is needed; this is $found."
}

replicas() {
  local count
  count=$(setting PORTHOLE_REPLICAS)
  case ${count:=1} in
  [1-9] | 1[0-6]) say "$count" ;;
  *) die "PORTHOLE_REPLICAS=$count: expected a whole number from 1 to 16." ;;
  esac
}

# A release that names a published image runs it; any other copy builds its own.
gateway_image() {
  local image
  image=$(setting GATEWAY_IMAGE)
  say "${image:-$(released image)}"
}

searxng_image() {
  local image
  image=$(setting SEARXNG_IMAGE)
  [ -n "$image" ] || [ ! -f .state/searxng-image ] || image=$(cat .state/searxng-image)
  say "$image"
}

compose() {
  local files=(-f compose.yaml) count file
  count=$(replicas) || exit
  [ "$count" = 1 ] || files+=(-f stack/replicas.yaml)
  for file in compose.override.yaml compose.override.yml; do
    [ ! -f $file ] || files+=(-f "$file")
  done
  GATEWAY_IMAGE=$(gateway_image) SEARXNG_IMAGE=$(searxng_image) docker compose "${files[@]}" "$@"
}

# containers SERVICE [OPTION...] lists this installation's, without the cost of starting Compose.
containers() {
  docker ps -q "${@:2}" --filter "label=com.docker.compose.project.working_dir=$PWD" \
    --filter "label=com.docker.compose.service=$1" --filter label=com.docker.compose.oneoff=False
}

project_name() {
  local name
  name=$(setting COMPOSE_PROJECT_NAME)
  say "${name:-porthole}"
}

# Two folders with one project name would replace each other's containers and share their data.
require_own_project() {
  local other
  other=$(docker ps -a --filter "label=com.docker.compose.project=$(project_name)" \
    --format '{{.Label "com.docker.compose.project.working_dir"}}' | grep -vxF "$PWD" | head -n 1) || true
  [ -z "$other" ] || [ "$other" -ef . ] ||
    die "Another Porthole runs from $other. Stop it (docker compose -p $(project_name) down), or give this one its own COMPOSE_PROJECT_NAME and PORTHOLE_PORT in .env."
}
