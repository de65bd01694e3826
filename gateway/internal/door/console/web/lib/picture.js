// Pictures come through the gateway's guard, a few at a time, once they are near the screen.

import { faultOf, request } from "./api.js";
import { fill, h } from "./dom.js";
import { icon, icons } from "./icons.js";

// A browser opens six connections to a host, and calls must not wait behind pictures.
const maxLoading = 4;
let loading = 0;
/** @type {HTMLElement[]} */
const waiting = [];

const observer = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) {
    if (!isIntersecting) continue;
    observer.unobserve(target);
    waiting.push(/** @type {HTMLElement} */ (target));
  }
  advance();
}, { rootMargin: "300px" });

/** @type {(address: string, alt: string) => HTMLElement} */
export function picture(address, alt) {
  const frame = h("span", { class: "picture", "data-address": address, "data-alt": alt }, icon(icons.picture));
  observer.observe(frame);
  return frame;
}

/** @type {(data: Blob, alt: string) => HTMLImageElement} */
export function imageOf(data, alt) {
  const src = URL.createObjectURL(data);
  return h("img", { src, alt, load: () => URL.revokeObjectURL(src) });
}

/** @type {() => void} */
function advance() {
  while (loading < maxLoading) {
    const frame = waiting.shift();
    if (!frame) return;
    if (frame.isConnected) load(frame);
    else observer.observe(frame); // its page may be shown again
  }
}

/** @type {(frame: HTMLElement) => Promise<void>} */
async function load(frame) {
  loading++;
  try {
    const response = await request("console/api/picture", { body: { url: frame.dataset.address } });
    fill(frame, imageOf(await response.blob(), frame.dataset.alt ?? ""));
  } catch (error) {
    const { code, message } = faultOf(error);
    frame.title = message;
    frame.append(h("small", {}, code));
  }
  loading--;
  advance();
}
