// A document's outline: the headings in sight, then those that another call would reach.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { button } from "../lib/parts.js";

/** @import { Child } from "../lib/dom.js" */
/** @typedef {{level: number, text: string, offset: number, size: number}} Heading */

/**
 * @param {HTMLElement | undefined} body The part of the document that is laid out.
 * @param {Heading[]} [headings] Those that the answer lists.
 * @param {number} [end] The offset at which the body ends.
 * @param {(offset: number) => void} [readFrom]
 * @returns {Child}
 */
export function outline(body, headings = [], end = 0, readFrom) {
  const inSight = /** @type {HTMLElement[]} */ ([...(body?.querySelectorAll("h1, h2, h3, h4, h5, h6") ?? [])]);
  const entries = [
    ...inSight.map((heading) => ({ level: Number(heading.tagName[1]), label: heading.textContent, go: () => jumpTo(heading) })),
    ...headings.filter(({ offset }) => offset >= end).map(({ level, text, offset, size }) => ({
      level, label: [text, h("small", { title: "Characters in this part, which a click fetches" }, number(size))], go: () => readFrom?.(offset),
    })),
  ];
  if (entries.length === 0) return null;
  const top = entries.reduce((least, { level }) => Math.min(least, level), 6);
  return h("nav", { class: "outline", "aria-label": "Outline" }, h("p", {}, "Outline"), entries.map(({ level, label, go }) => {
    const entry = button(label, go, "quiet");
    entry.style.setProperty("--depth", String(level - top));
    return entry;
  }));
}

/** @type {(heading: HTMLElement) => void} */
function jumpTo(heading) {
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
}
