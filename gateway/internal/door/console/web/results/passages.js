// Passages, each with its headings and a way to read on.

import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { button } from "../lib/parts.js";

/** @import { Source } from "../lib/markdown.js" */
/** @typedef {{text: string, offset: number, headings?: string[], term?: string, table_header?: string}} Passage */

/** @type {(passage: Passage, base: string) => Source} */
export const passageSource = ({ text, table_header }, base) => ({ text: table_header ? `${table_header.trimEnd()}\n${text}` : text, base });

/** @type {(passage: Passage, body: HTMLElement, readFrom: (offset: number) => void) => HTMLElement} */
export const passageCard = ({ offset, headings = [], term }, body, readFrom) =>
  h("div", { class: "passage" },
    h("header", {}, h("span", { dir: "auto" }, (term && !headings.includes(term) ? [...headings, term] : headings).join(" › ") || "Under no heading"), button(`Read on from ${number(offset)}`, () => readFrom(offset), "small quiet")),
    body);
