# Several gateways and renderers behind nginx, sharing Valkey, tokens and archives.
# `make up` adds this file when PORTHOLE_REPLICAS is 2 or more.
services:
  gateway:
    ports: !reset []
    deploy:
      replicas: ${PORTHOLE_REPLICAS:-2}
    environment:
      PORTHOLE_TRUSTED_PROXIES: proxy,${PORTHOLE_TRUSTED_PROXIES:-}
      # nginx ends TLS.
      PORTHOLE_PUBLIC_URL: ${PORTHOLE_PUBLIC_URL:-${PORTHOLE_TLS_CERT:+https://localhost:${PORTHOLE_PORT:-8000}}}
      PORTHOLE_TLS_CERT: ""
      PORTHOLE_TLS_KEY: ""

  renderer:
    deploy:
      replicas: ${PORTHOLE_REPLICAS:-2}

  proxy:
    image: ${PROXY_IMAGE:-nginx:1.30.6-alpine}
    entrypoint: [nginx, -e, stderr, -c, /etc/porthole/nginx.conf]
    user: "65534:65534"
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    pids_limit: 512
    mem_limit: 256m
    logging:
      driver: json-file
      options: { max-size: 10m, max-file: "3" }
    env_file:
      - { path: .state/proxy.env, required: false }
    volumes:
      - ./stack/proxy:/etc/porthole:ro,z
      - ./stack/proxy/listen${PORTHOLE_TLS_CERT:+-tls}.conf:/run/porthole/listen.conf:ro
      - { type: bind, source: "${PORTHOLE_TLS_CERT:-/dev/null}", target: /run/porthole/cert.pem, read_only: true }
      - { type: bind, source: "${PORTHOLE_TLS_KEY:-/dev/null}", target: /run/porthole/key.pem, read_only: true }
    tmpfs: ["/tmp:size=128m"]
    ports: ["${PORTHOLE_BIND:-127.0.0.1}:${PORTHOLE_PORT:-8000}:8000"]
    depends_on: [gateway]
    stop_signal: SIGQUIT # lets open calls finish
    stop_grace_period: 2m
    healthcheck:
      test: [CMD, env, http_proxy=, wget, -q, -O, /dev/null, "http://127.0.0.1:8001/healthz"]
      interval: 5s
      timeout: 5s
      retries: 4
      start_period: 60s
