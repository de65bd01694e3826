# The appliance. Start it with `make up`. Settings go in .env and other changes
# in compose.override.yaml: an upgrade replaces this file and keeps those two.
name: porthole

x-service: &service
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  pids_limit: 512
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 4
  start_period: 60s

# An internal network still reaches the host, and the host it, unless the bridge has no address.
x-closed-network: &closed-network
  internal: true
  driver_opts:
    com.docker.network.bridge.inhibit_ipv4: "true"

x-way-out: &way-out
  HTTPS_PROXY: ${HTTPS_PROXY:-${https_proxy:-}}
  NO_PROXY: localhost,127.0.0.1,gateway,searxng,valkey,renderer,${NO_PROXY:-${no_proxy:-}}

services:
  gateway:
    <<: *service
    image: ${GATEWAY_IMAGE:-${COMPOSE_PROJECT_NAME}-gateway}
    build:
      context: gateway
      args:
        <<: *way-out
        GO_IMAGE: ${GO_IMAGE:-golang:1.26.8-bookworm}
        BASE_IMAGE: ${BASE_IMAGE:-debian:13-slim}
        GOPROXY: ${GOPROXY:-}
        OCR_LANGUAGES: ${PORTHOLE_OCR_LANGUAGES:-eng}
        VERSION: ${PORTHOLE_VERSION:-dev}
    env_file:
      - { path: .env, required: false }
      - { path: .state/gateway.env, required: false }
    environment:
      <<: *way-out
      SEARXNG_URL: ${SEARXNG_URL:-http://searxng:8080}
      VALKEY_URL: ${VALKEY_URL:-valkey://valkey:6379/0}
      PORTHOLE_RENDERER: ${PORTHOLE_RENDERER:-http://renderer:9222}
      HF_ENDPOINT: ${HF_ENDPOINT:-}
      PORTHOLE_BIND: ${PORTHOLE_BIND:-127.0.0.1}
      PORTHOLE_PORT: ${PORTHOLE_PORT:-8000}
      PORTHOLE_SEARCH_RESERVE_ENGINES: ${PORTHOLE_SEARCH_RESERVE_ENGINES:-mojeek,yandex,bing,qwant,yahoo}
      # In .env these name places on the host; here, their places in the container.
      PORTHOLE_HOME: ""
      PORTHOLE_LISTEN: 0.0.0.0:8000
      PORTHOLE_DATA_DIR: /data
      PORTHOLE_MODEL_DIR: ""
      PORTHOLE_ONNXRUNTIME: ""
      PORTHOLE_CA_FILE: ${PORTHOLE_CA_FILE:+/run/porthole/ca.pem}
      PORTHOLE_TLS_CERT: ${PORTHOLE_TLS_CERT:+/run/porthole/cert.pem}
      PORTHOLE_TLS_KEY: ${PORTHOLE_TLS_KEY:+/run/porthole/key.pem}
      AGENT_VAULT_DIR: ${AGENT_VAULT_DIR:+/run/porthole/vault}
    volumes:
      - data:/data
      - models:/data/models # apart, so that backups leave it out
      - { type: bind, source: "${PORTHOLE_CA_FILE:-/dev/null}", target: /run/porthole/ca.pem, read_only: true }
      - { type: bind, source: "${PORTHOLE_TLS_CERT:-/dev/null}", target: /run/porthole/cert.pem, read_only: true }
      - { type: bind, source: "${PORTHOLE_TLS_KEY:-/dev/null}", target: /run/porthole/key.pem, read_only: true }
      - { type: bind, source: "${AGENT_VAULT_DIR:-/dev/null}", target: /run/porthole/vault, read_only: true }
    group_add: ["${AGENT_VAULT_GROUP:-65532}"]
    tmpfs: ["/tmp:size=256m"]
    ports: ["${PORTHOLE_BIND:-127.0.0.1}:${PORTHOLE_PORT:-8000}:8000"]
    networks: [default, cache, render]
    # For the order alone: the gateway serves what it can without any of them.
    depends_on: [searxng, valkey, renderer]
    stop_grace_period: 2m # it leaves by itself within PORTHOLE_SHUTDOWN_TIMEOUT
    mem_limit: ${PORTHOLE_MEMORY:-3g} # the gateway keeps itself and its child processes under it
    healthcheck:
      <<: *health
      test: [CMD, porthole, healthcheck]

  searxng:
    <<: *service
    image: ${SEARXNG_IMAGE:-searxng/searxng:2026.11.19-368baa340@sha256:5b72d7ef63a3d214c2a690016ecf53a17f1ab7f02dcc4a1de1669837d9340fc9}
    user: "977:977"
    env_file:
      - { path: .state/searxng.env, required: false }
    environment:
      <<: *way-out
      http_proxy: ${HTTPS_PROXY:-${https_proxy:-}} # the one that libcurl reads in lower case only
      SSL_CERT_FILE: /etc/ssl/certs/${PORTHOLE_CA_FILE:+porthole-}ca-certificates.crt
      SSL_CERT_DIR: /etc/ssl/certs # keeps the public authorities trusted beside the operator's
      SEARXNG_SECRET: ${SEARXNG_SECRET:-}
      GRANIAN_HOST: 0.0.0.0 # its default crashes on a host without IPv6
      GRANIAN_BLOCKING_THREADS: ${GRANIAN_BLOCKING_THREADS:-32} # searches at a time; the image allows 4
    volumes:
      - ./searxng:/etc/searxng:ro,z
      - { type: bind, source: "${PORTHOLE_CA_FILE:-/dev/null}", target: /etc/ssl/certs/porthole-ca-certificates.crt, read_only: true }
    tmpfs: ["/tmp:size=128m", "/var/cache/searxng:size=64m,uid=977,gid=977"]
    mem_limit: 768m
    healthcheck:
      <<: *health
      test: [CMD, env, http_proxy=, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]

  valkey:
    <<: *service
    image: ${VALKEY_IMAGE:-valkey/valkey:9.1.3-alpine}
    user: valkey
    command: [valkey-server, /etc/valkey/valkey.conf]
    env_file:
      - { path: .state/valkey.env, required: false }
    volumes: ["./valkey:/etc/valkey:ro,z"]
    tmpfs: ["/data:size=1m,mode=1777"]
    networks: [cache]
    mem_limit: 384m
    healthcheck:
      <<: *health
      test: [CMD, valkey-cli, -e, ping]

  renderer:
    <<: *service
    image: ${RENDERER_IMAGE:-chromedp/headless-shell:156.0.8078.48}
    user: "65534:65534"
    entrypoint: [bash, /renderer/run.sh]
    env_file:
      - { path: .state/renderer.env, required: false }
    volumes: ["./stack/renderer:/renderer:ro,z"]
    tmpfs: ["/tmp:size=512m"]
    networks: [render]
    pids_limit: 1024
    mem_limit: 2g
    healthcheck:
      <<: *health
      test: [CMD, bash, /renderer/run.sh, health]

networks:
  default: {}
  cache: *closed-network
  render: *closed-network

volumes:
  data: {}
  models: {}
