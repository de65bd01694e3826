// Tabs that follow the ARIA pattern: one tab stop, and arrows between them.

import { fill, h, uniqueID } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} label
 * @param {Record<string, () => Child>} views Each is built when it is first shown.
 * @param {string} [first]
 * @returns {{list: HTMLElement, panel: HTMLElement, chosen: () => string}}
 */
export function tabs(label, views, first) {
  const names = Object.keys(views);
  const panel = h("div", { role: "tabpanel", id: uniqueID(), tabindex: 0 });
  const buttons = names.map((name, i) => h("button", { type: "button", role: "tab", id: uniqueID(), "aria-controls": panel.id, click: () => show(i) }, name));
  /** @type {Child[]} */
  const built = [];
  let current = 0;

  /** @type {(index: number) => void} */
  function show(index) {
    current = index;
    buttons.forEach((tab, i) => {
      tab.setAttribute("aria-selected", String(i === index));
      tab.tabIndex = i === index ? 0 : -1;
    });
    panel.setAttribute("aria-labelledby", buttons[index].id);
    fill(panel, (built[index] ??= views[names[index]]()));
  }

  /** @type {(event: KeyboardEvent) => void} */
  function keydown(event) {
    const next = { ArrowLeft: current + names.length - 1, ArrowRight: current + 1, Home: 0, End: names.length - 1 }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(next % names.length);
    buttons[current].focus();
  }

  show(Math.max(0, names.indexOf(first ?? "")));
  return { list: h("div", { role: "tablist", "aria-label": label, keydown }, buttons), panel, chosen: () => names[current] };
}
