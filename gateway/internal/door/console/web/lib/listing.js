// A list of addresses that may run to thousands: it has a filter, and is drawn a part at a time.

import { fill, h } from "./dom.js";
import { number } from "./format.js";
import { addressLine, button, empty, problem } from "./parts.js";

/** @import { Fault } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{url: string, title?: string, error?: Fault}} Listed */

const part = 200;

/**
 * @template {Listed} Entry
 * @param {Entry[]} entries
 * @param {(entry: Entry, label: string) => Child} lead Makes an entry's label lead somewhere.
 * @param {(entry: Entry) => Child} aside What stands at the end of its row.
 * @returns {HTMLElement}
 */
export function listing(entries, lead, aside) {
  const list = h("ul", { class: "listing" });
  const foot = h("div");
  /** @type {Entry[]} */
  let rest = [];

  function more() {
    const rows = rest.splice(0, part).map((entry) =>
      h("li", {}, h("div", { dir: "auto" }, lead(entry, entry.title || entry.url), entry.title && addressLine(entry.url), problem(entry.error)), aside(entry)));
    list.append(...rows);
    fill(foot, rest.length > 0 && button(`Show more (${number(rest.length)} left)`, () => more()[0].querySelector("a")?.focus()), !list.firstChild && empty("Nothing to list"));
    return rows;
  }

  /** @type {(text: string) => void} */
  function filter(text) {
    const words = text.toLowerCase().split(/\s+/);
    rest = entries.filter(({ title = "", url }) => words.every((word) => `${title} ${url}`.toLowerCase().includes(word)));
    fill(list);
    more();
  }

  filter("");
  const label = "Filter by title or address";
  return h("div", { class: "stack" }, entries.length > 10 && h("input", { type: "search", placeholder: label, "aria-label": label, input: (event) => filter(event.target.value) }), list, foot);
}
