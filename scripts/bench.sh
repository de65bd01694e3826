#!/usr/bin/env bash
# Times bin/porthole beside mcp-searxng on a folder of *.html or *.html.gz pages, then through each of its doors.
. "$(dirname "$0")/lib/base.sh"

pages=${1:-}
[ -d "$pages" ] || die "Name a folder of saved pages: make bench PAGES=folder"
pages=$(cd "$pages" && pwd)
have npm || die "The peer needs Node.js 22 or later, with npm."
have valkey-server || die "Timing the doors needs valkey-server."

peer=$PWD/bin/peer
[ -x "$peer/node_modules/.bin/mcp-searxng" ] || npm install --prefix "$peer" --no-audit --no-fund --ignore-scripts mcp-searxng@2.4.0
export PATH=$PWD/bin:$peer/node_modules/.bin:$PATH

cd gateway/tools || exit
# A saved page with no text is an error from Porthole; the table counts those, and the rest still runs.
go run ./mcpbench -pages "$pages" -max-pages "${MAX_PAGES:-200}" -searches "${SEARCHES:-500}" mcpbench/profiles/{mcp-searxng,porthole}.json || status=$?
go run ./load doors
exit "${status:-0}"
