#!/usr/bin/env bash
# Starts the stack, waits until it is healthy and prints how to connect a client.
# With --no-build it runs the gateway's image as it is.
. "$(dirname "$0")/lib/stack.sh"

require_docker
require_own_project
ensure_env
compose config --quiet || die "Docker Compose cannot read the settings; the reason is above."
[ "${1:-}" = --no-build ] || [ -n "$(gateway_image)" ] || build_image
say "Starting the containers"
start_stack
get_model

say
say "Porthole is up. This connects Claude Code; \`porthole connect --help\` lists the other clients."
bash scripts/porthole connect claude-code </dev/null 2>&1
