# shellcheck shell=bash disable=SC2154 # appliance.sh sets the variables
# An install from the built archive, and the settings of a lab.

the_stamped_installer_finds_its_archive() {
  PLATFORMS=linux/$(go env GOARCH) make -C "$origin" dist
  prints "$(git -C "$origin" describe --tags --always)" "$origin"/dist/porthole-linux-* version
  prints "make up" bash <"$origin/dist/install.sh"
}
step the_stamped_installer_finds_its_archive

make_up_and_make_smoke_read_a_Windows_env() {
  local token
  token=$(admin_token)
  { cat .env && echo "PORTHOLE_BLOCK_DOMAINS='blocked.example' # für Agenten"; } | sed 's/$/\r/' | iconv -t UTF-16 >"$work/env"
  cat "$work/env" >.env
  make up
  same "$(status "$token")" 200
  refuses domain_refused porthole fetch http://blocked.example/
  make smoke
}
step make_up_and_make_smoke_read_a_Windows_env

a_bad_setting_is_named() {
  PORTHOLE_CALL_TIMEOUT=soon refuses 'PORTHOLE_CALL_TIMEOUT="soon": expected' bash scripts/up.sh --no-build
  PORTHOLE_CA_FILE=missing.pem refuses 'PORTHOLE_CA_FILE=.*expected a file' bash scripts/up.sh --no-build
}
step a_bad_setting_is_named

over_TLS() { url=https://localhost:$PORTHOLE_PORT status "$1" --cacert cert.pem; }

TLS_works_from_a_private_key_file() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout key.pem -out cert.pem
  printf '%s\n' PORTHOLE_TLS_CERT=cert.pem PORTHOLE_TLS_KEY=key.pem PORTHOLE_CA_FILE=cert.pem >>.env
  prints "https://.*:$PORTHOLE_PORT/mcp" bash scripts/up.sh --no-build
  same "$(over_TLS "$(admin_token)")" 200
  refuses domain_refused porthole fetch http://blocked.example/
}
step TLS_works_from_a_private_key_file

replicas_share_tokens_and_outlive_a_gateway() {
  local token
  echo PORTHOLE_REPLICAS=2 >>.env
  bash scripts/up.sh --no-build
  same "$(compose ps --format '{{.Service}}' | sort | xargs)" "gateway gateway proxy renderer renderer searxng valkey"
  token=$(porthole token add alice)
  for _ in {1..6}; do same "$(over_TLS "$token")" 200; done
  docker kill "$(compose ps --quiet gateway | head -n 1)"
  for _ in {1..20}; do same "$(over_TLS "$token")" 200; done
}
step replicas_share_tokens_and_outlive_a_gateway
