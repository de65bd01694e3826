# shellcheck shell=bash disable=SC2154 # appliance.sh sets the variables
# An install from the built archive, and the settings of a lab.

the_stamped_installer_finds_its_archive() {
  PLATFORMS=linux/$(go env GOARCH) make -C "$origin" dist
  local binary
  binary=$origin/dist/porthole-linux-$(go env GOARCH)
  prints "$(git -C "$origin" describe --tags --always)" "$binary" version
  refuses "not a dynamic executable" ldd "$binary-static"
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

a_copied_model_needs_no_way_out() {
  PORTHOLE_MODEL_DIR=missing prints "expected a folder that holds" bash scripts/up.sh --no-build
  PORTHOLE_MODEL_DIR=$models prints "The model .* is in" bash scripts/up.sh --no-build
  ranker_comes_up "$(admin_token)"
  compose cp gateway:/data/models "$work/carried"
  cmp {"$models","$work/carried"}/all-MiniLM-L6-v2/onnx/model_quantized.onnx
}
step a_copied_model_needs_no_way_out

a_bad_setting_is_named() {
  PORTHOLE_CALL_TIMEOUT=soon refuses 'PORTHOLE_CALL_TIMEOUT="soon": expected' bash scripts/up.sh --no-build
  PORTHOLE_CA_FILE=missing.pem refuses 'PORTHOLE_CA_FILE=.*expected a file' bash scripts/up.sh --no-build
}
step a_bad_setting_is_named

over_TLS() { url=https://localhost:${port:-$PORTHOLE_PORT} status "$1" --cacert cert.pem "${@:2}"; }

# A page's own origin is allowed, and the gateway can learn that it is https only from the proxy.
through_nginx() { port=18443 over_TLS "$(admin_token)" --retry 20 --retry-delay 1 --retry-connrefused -H 'Host: lab.example' -H 'Origin: https://lab.example'; }

the_manuals_reverse_proxy_is_believed_only_when_named() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout key.pem -out cert.pem
  cat >nginx.conf <<END
daemon off; pid /tmp/pid; events {}
http {
  access_log off;
  $(printf '%s_temp_path /tmp; ' client_body proxy fastcgi uwsgi scgi)
  server {
    listen 127.0.0.1:18443 ssl; ssl_certificate /lab/cert.pem; ssl_certificate_key /lab/key.pem;
    $(sed -n "/^location/,/^}/{s/:8000/:$PORTHOLE_PORT/;p}" docs/install.md)
  }
}
END
  trap 'docker rm --force "$project-nginx"' EXIT
  docker run --detach --name "$project-nginx" --network host --volume "$PWD:/lab:ro" --entrypoint nginx "${PROXY_IMAGE:-nginx:alpine}" -e stderr -c /lab/nginx.conf
  export PORTHOLE_ALLOWED_HOSTS=lab.example
  bash scripts/up.sh --no-build
  same "$(through_nginx)" 403
  PORTHOLE_TRUSTED_PROXIES=$(docker network inspect --format '{{(index .IPAM.Config 0).Gateway}}' "${project}_default") bash scripts/up.sh --no-build
  same "$(through_nginx)" 200
}
step the_manuals_reverse_proxy_is_believed_only_when_named

a_corporate_proxy_and_its_CA_reach_SearXNG_and_spare_the_stack() {
  # Nothing listens there, so the gateway can reach SearXNG only by leaving the proxy out.
  HTTPS_PROXY=http://gateway:9 NO_PROXY=.corp.example PORTHOLE_CA_FILE=cert.pem bash scripts/up.sh --no-build
  same "$(status "$(admin_token)")" 200
  same "$(compose exec -T searxng printenv HTTPS_PROXY)" http://gateway:9
  prints 'searxng,.*,\.corp\.example$' compose exec -T searxng printenv NO_PROXY
  compose exec -T searxng sh -c "cat \$SSL_CERT_FILE" | cmp - cert.pem
}
step a_corporate_proxy_and_its_CA_reach_SearXNG_and_spare_the_stack

TLS_works_from_a_private_key_file() {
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
  for _ in {1..4}; do url=https://localhost:$PORTHOLE_PORT ranker_comes_up "$token" --cacert cert.pem; done
  docker kill "$(compose ps --quiet gateway | head -n 1)"
  for _ in {1..20}; do same "$(over_TLS "$token")" 200; done
}
step replicas_share_tokens_and_outlive_a_gateway
