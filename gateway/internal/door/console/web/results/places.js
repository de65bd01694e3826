// The places where a text occurs. They are pieces of lines, so they are shown as written, not laid out.

import { h } from "../lib/dom.js";
import { passageCard } from "./passages.js";

/** @typedef {{text: string, offset: number, matches: number, headings?: string[], page?: number, table_header?: string, row?: string, column?: string}} Place */

/** @type {(place: Place, readFrom: (offset: number) => void) => HTMLElement} */
export function placeCard({ text, offset, matches, headings = [], page, table_header, row, column }, readFrom) {
  const where = [headings.join(" › "), page && `page ${page}`, row && `row ${row}`, column && `column ${column}`, matches > 1 && `${matches} matches`];
  const label = where.filter(Boolean).join(" · ");
  return passageCard({ text, offset, headings: [label] }, h("p", { class: "place", dir: "auto" }, table_header ? `${table_header}\n${text}` : text), readFrom);
}
