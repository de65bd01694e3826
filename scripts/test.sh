#!/usr/bin/env bash
# Runs the tests of the gateway and of its tools, and says which need a service that is missing.
#   PACKAGES  only these, named from gateway/, such as ./internal/door/... or ./tools/train
. "$(dirname "$0")/lib/base.sh"

# tested FOLDER lists the packages below it that have tests. `go list` would download the benchmarks' peers.
tested() {
  local folder
  for folder in "$1"/*; do
    [[ -d $folder && $folder != */testdata ]] || continue
    set -- "$folder"/*_test.go
    [ ! -f "$1" ] || say "$folder"
    tested "$folder"
  done
}

[ -n "${PACKAGES:-}" ] || PACKAGES="./... $(cd gateway && tested ./tools)"
gateway=() tools=()
for package in $PACKAGES; do
  case $package in
  ./tools/* | porthole/tools/*) tools+=("./${package#*/tools/}") ;;
  *) gateway+=("$package") ;;
  esac
done

run_tests() {
  local status=0
  [ ${#gateway[@]} = 0 ] || go test -C gateway -json -vet=off "${gateway[@]}" || status=$?
  [ ${#tools[@]} = 0 ] || go test -C gateway/tools -json -vet=off "${tools[@]}" || status=$?
  return $status
}

run_tests | go run -C gateway ./cmd/testreport
