// A block of text with a button that copies it.

import { h } from "./dom.js";
import { icon, icons } from "./icons.js";
import { button } from "./parts.js";

/**
 * @param {string} caption
 * @param {string} shown
 * @param {string} [copied] What the button copies, when the text shown hides a secret.
 * @returns {HTMLElement}
 */
export function codeBlock(caption, shown, copied = shown) {
  const label = h("span", { "aria-live": "polite" }, "Copy");
  const copyButton = button([icon(icons.copy), label], () => {
    label.textContent = copy(copied) ? "Copied" : "Could not copy";
    setTimeout(() => (label.textContent = "Copy"), 1500);
  }, "small");
  return h("figure", { class: "code" }, h("figcaption", {}, h("span", {}, caption), copyButton), h("pre", {}, shown));
}

/**
 * navigator.clipboard is missing on plain http, which is how many labs serve the gateway.
 * @type {(text: string) => boolean}
 */
function copy(text) {
  /** @type {(event: ClipboardEvent) => void} */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // Safari fires no copy event without a selection.
  getSelection()?.selectAllChildren(document.activeElement ?? document.body);
  document.addEventListener("copy", supply);
  const done = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  getSelection()?.removeAllRanges();
  return done;
}
