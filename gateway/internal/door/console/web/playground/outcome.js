// One call from four sides: for a person, for the model, as JSON and as curl.

import { token } from "../lib/api.js";
import { codeBlock } from "../lib/code.js";
import { h } from "../lib/dom.js";
import { bytes, duration, number, plural } from "../lib/format.js";
import { icon, icons } from "../lib/icons.js";
import { badge } from "../lib/parts.js";
import { tabs } from "../lib/tabs.js";

/** @import { Outcome } from "../lib/api.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Args } from "./form.js" */
/** @typedef {{tool: string, args: Args, outcome: Outcome, took: number}} Call */

// A rule of thumb: each model's own tokeniser differs.
const bytesPerToken = 4;

/**
 * @param {Call} call
 * @param {Child} shown The result as a person would like to see it.
 * @param {string} tab The one to open.
 * @returns {{element: HTMLElement, chosen: () => string}}
 */
export function outcomePanel({ tool, args, outcome: { result, text, error }, took }, shown, tab) {
  const characters = plural([...text].length, "character");
  const size = new Blob([text]).size;
  const { list, panel, chosen } = tabs("Views of the answer", {
    Result: () => h("div", { class: "stack" }, shown),
    "Model's text": () => codeBlock(`${characters} · ${bytes(size)} · roughly ${number(Math.ceil(size / bytesPerToken))} tokens`, text),
    JSON: () => codeBlock(`POST /v1/${tool}`, JSON.stringify(result ?? { code: error?.code, message: error?.message }, null, 2)),
    curl: () => codeBlock(token() ? "Set PORTHOLE_TOKEN in your shell first" : "The same call from a shell", curl(tool, args)),
  }, text ? tab : "");
  const figures = h("div", { class: "figures" },
    badge([icon(icons.clock), duration(took)]),
    text && badge([icon(icons.text), characters]),
    error ? badge([icon(icons.alert), "failed"], "bad") : badge([icon(icons.bolt), result.cached ? "cache hit" : "cache miss"], result.cached ? "good" : ""));
  return { element: h("section", { class: "outcome" }, h("div", { class: "toolbar" }, list, figures), panel), chosen };
}

/** @type {(word: string) => string} */
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** @type {(tool: string, args: Args) => string} */
const curl = (tool, args) =>
  [
    `curl ${quoted(new URL(`v1/${tool}`, location.origin + location.pathname).href)}`,
    token() && '-H "Authorization: Bearer $PORTHOLE_TOKEN"',
    "-H 'Content-Type: application/json'",
    `-d ${quoted(JSON.stringify(args))}`,
  ].filter(Boolean).join(" \\\n  ");
