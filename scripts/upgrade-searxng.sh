#!/usr/bin/env bash
# Moves SearXNG alone to its newest image, as its engines break within weeks,
# and goes back if that one does not become healthy.
. "$(dirname "$0")/lib/stack.sh"

running_image() { containers searxng | head -n 1 | xargs docker inspect --format '{{.Image}}'; }

require_docker
[ -n "$(containers searxng)" ] || die "SearXNG is not running. Run \`make up\` first."
previous=$(running_image)
previous_name=$(searxng_image)
chosen=$(setting SEARXNG_IMAGE)
image=${chosen:-searxng/searxng:latest}

docker pull --quiet "$image" >/dev/null || die "Could not pull $image. Nothing was changed."
[ -n "$chosen" ] || say "$image" >.state/searxng-image

# A new shell, so that a step that fails ends it.
if ! bash scripts/up.sh --no-build >/dev/null; then
  if [ -n "$previous_name" ]; then docker tag "$previous" "$image"; else rm .state/searxng-image; fi
  bash scripts/up.sh --no-build >/dev/null
  die "The newest $image did not become healthy, so the previous image is running again."
fi
if [ "$(running_image)" = "$previous" ]; then
  say "SearXNG already runs the newest $image."
else
  docker rmi "$previous" >/dev/null 2>&1 || true # it stays if anything else uses it
  say "SearXNG now runs the newest $image. \`make doctor\` tries its engines."
fi
