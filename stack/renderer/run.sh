#!/usr/bin/env bash
# The renderer container's entry point. It keeps one Chromium running: a new one
# starts, with a clean profile, when the gateway recycles the old one, when that
# crashes, and when it stops answering. "run.sh health" is the health check.
set -uo pipefail

program=${RENDERER_PROGRAM:-/headless-shell/headless-shell}
bind=${RENDERER_BIND:-0.0.0.0}
port=${RENDERER_PORT:-9222}
# DevTools listens on loopback whatever it is told, so socat forwards to it.
inner_port=${RENDERER_INNER_PORT:-9223}

# answers PORT succeeds if DevTools answers there. The image has no curl.
answers() (
  exec 3<>"/dev/tcp/127.0.0.1/$1" || exit
  printf 'GET /json/version HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n' >&3
  read -r -t 3 status <&3 && [[ $status == *' 200 '* ]]
) 2>/dev/null

# stop_when_hung PID ends a browser that misses three probes in a row. Docker
# does not restart a container that is merely unhealthy.
stop_when_hung() {
  local misses=0
  while ((misses < 3)); do
    sleep 2
    if answers "$inner_port"; then misses=0; else misses=$((misses + 1)); fi
  done
  echo "renderer: the browser does not answer; restarting it" >&2
  kill -KILL -- "-$1"
}

stop_browser() {
  kill -KILL -- "-$browser" "-$watchdog" 2>/dev/null
  wait "$browser" "$watchdog" 2>/dev/null
  rm -rf "$home"
}

main() {
  local flags
  mapfile -t flags < <(grep '^--' "$(dirname "$0")/flags")
  set -m # each job gets a process group, so that its children end with it
  # The retries hold a caller while a new browser starts.
  socat "TCP4-LISTEN:$port,bind=$bind,fork,reuseaddr,nodelay" "TCP4:127.0.0.1:$inner_port,nodelay,retry=40,interval=0.1" &
  forwarder=$!
  trap 'stop_browser; kill -- "-$forwarder"' EXIT
  trap 'exit 0' TERM INT
  while kill -0 "$forwarder"; do
    home=$(mktemp -d) || exit
    # Chromium's sandbox needs privileges that the container does not have; the container is the sandbox.
    # The User-Agent, which each page overrides, tells the gateway that it may close this browser.
    HOME=$home TMPDIR=$home "$program" "${flags[@]}" --no-sandbox --user-data-dir="$home/profile" \
      --remote-debugging-port="$inner_port" --user-agent='Mozilla/5.0 (compatible; Porthole; supervised)' "$@" &
    browser=$!
    stop_when_hung "$browser" &
    watchdog=$!
    wait "$browser" || sleep 1 # a browser that cannot start must not spin
    stop_browser
  done
  exit 1
}

if [[ ${1:-} == health ]]; then answers "$port"; else main "$@"; fi
