#!/usr/bin/env bash
# Runs Docker Compose with the files and images that `make up` uses.
. "$(dirname "$0")/lib/stack.sh"

require_docker
require_own_project
compose "$@"
