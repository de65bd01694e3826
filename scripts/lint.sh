#!/usr/bin/env bash
# Runs every linter, and fails if one of them does or is missing.
. "$(dirname "$0")/lib/base.sh"

failed=
check() {
  say "$*"
  "$@" || failed="$failed, ${*:1:2}"
}

check shellcheck install.sh .ci/run .ci/*.sh .ci/appliance/*.sh scripts/porthole scripts/*.sh scripts/lib/*.sh stack/renderer/*.sh
check actionlint .github/workflows/*.yml
python=(gateway/internal/text/embedding/testdata/*.py gateway/tools/*/*.py scripts/*.py)
check ruff check --no-cache --line-length 160 "${python[@]}"
check mypy --strict --ignore-missing-imports --follow-imports=skip --cache-dir=/dev/null "${python[@]}"
for module in "$PWD/gateway" "$PWD/gateway/tools"; do
  say "In $module"
  cd "$module"
  check go mod tidy -diff # `make tidy` applies what it prints
  check go vet ./...
  check golangci-lint run ./...
done
[ -z "$failed" ] || die "These failed, or are not installed:${failed#,}"
