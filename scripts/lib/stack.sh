# shellcheck shell=bash
# What a script that works on the stack starts with.
. "$(dirname "${BASH_SOURCE[0]}")/base.sh"
. scripts/lib/settings.sh
. scripts/lib/docker.sh
. scripts/lib/start.sh
recode_env
