// A search: its answers, its list and its wall of pictures.

import { h } from "../lib/dom.js";
import { addressLine, badge, button, empty, facts, link, notes, problem } from "../lib/parts.js";
import { picture } from "../lib/picture.js";

/** @import { Fault } from "../lib/api.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Context } from "./views.js" */
/** @typedef {{label: string, value: string}} Attribute */
/** @typedef {{title: string, url: string, snippet: string, score: number, engines: string[] | null, attributes?: Attribute[], authors?: string[]} & Record<string, string>} Result */
/** @typedef {{title: string, url?: string, content?: string, image_url?: string, attributes?: Attribute[], links?: {title: string, url: string}[]}} Infobox */
/**
 * @typedef {object} Search
 * @property {string} query
 * @property {Result[] | null} results
 * @property {{answer: string, url?: string, engine?: string}[]} [answers]
 * @property {string[]} [corrections]
 * @property {string[]} [suggestions]
 * @property {Infobox[]} [infoboxes]
 * @property {{engine: string, reason: string}[]} [unresponsive_engines]
 * @property {number} [next_page]
 * @property {string[]} [notes]
 * @property {Fault} [error]
 */

/** @type {(result: {searches: Search[]}, context: Context) => HTMLElement[]} */
export const searchResult = ({ searches }, context) =>
  searches.map((search) => h("section", { class: "stack" }, searches.length > 1 && h("h2", { class: "divider" }, search.query), ...oneSearch(search, context)));

/** @type {(search: Search, context: Context) => Child[]} */
function oneSearch(search, { args, run }) {
  /** @type {(query: string, page?: number) => void} */
  const again = (query, page) => run("search", { ...args, query, page, queries: undefined });
  const results = search.results ?? [];
  const isImage = (/** @type {Result} */ result) => result.template === "images.html" && Boolean(result.thumbnail || result.image_url);
  const [images, others] = [results.filter(isImage), results.filter((result) => !isImage(result))];
  const silent = (search.unresponsive_engines ?? []).map(({ engine, reason }) => `${engine} (${reason})`).join(", ");
  return [
    problem(search.error),
    notes(search.notes),
    queryChips("Did you mean", search.corrections, again),
    search.answers?.map(({ answer, url, engine }) => h("div", { class: "answer" }, h("p", { dir: "auto" }, answer), facts(engine, url && link(url, url)))),
    images.length > 0 && h("ul", { class: "wall" }, images.map(tile)),
    (others.length > 0 || search.infoboxes) && h("div", { class: "columns" },
      h("ol", { class: "hits" }, others.map((result) => hit(result, () => run("fetch", { url: result.url })))),
      search.infoboxes && h("aside", { class: "stack" }, search.infoboxes.map(infobox))),
    results.length === 0 && !search.error && empty("No results"),
    queryChips("Related", search.suggestions, again),
    silent && h("p", { class: "hint" }, `No answer from ${silent}.`),
    search.next_page && h("p", {}, button("Next page", () => again(search.query, search.next_page))),
  ];
}

/** @type {(label: string, queries: string[] | undefined, choose: (query: string) => void) => Child} */
export const queryChips = (label, queries, choose) =>
  queries?.length ? h("div", { class: "chips" }, h("span", {}, label), queries.map((query) => button(query, () => choose(query), "small"))) : null;

/** @type {(result: Result, read: () => void) => HTMLElement} */
function hit(result, read) {
  const { title, url, snippet, thumbnail } = result;
  const details = ["author", "source", "journal", "doi", "length", "views", "size", "address", "package", "version", "license"].map((key) => result[key]);
  return h("li", {},
    h("div", {},
      addressLine(url),
      h("h3", { dir: "auto" }, link(url, title || url)),
      facts(result.published?.slice(0, 10), result.authors?.join(", "), ...details, result.pdf_url && link(result.pdf_url, "PDF")),
      h("p", { dir: "auto" }, snippet),
      result.code && h("pre", {}, result.code),
      attributeList(result.attributes),
      h("div", { class: "chips" }, button("Fetch", read, "small"), result.engines?.map((engine) => badge(engine)), h("small", {}, `score ${result.score.toFixed(2)}`))),
    thumbnail && picture(thumbnail, ""));
}

/** @type {(result: Result) => HTMLElement} */
const tile = ({ title, url, thumbnail, image_url, resolution }) =>
  h("li", {}, link(url, picture(thumbnail || image_url, ""), h("span", { dir: "auto" }, title)), addressLine(url), facts(image_url && link(image_url, resolution || "Full size")));

/** @type {(box: Infobox) => HTMLElement} */
const infobox = ({ title, url, content, image_url, attributes, links = [] }) =>
  h("section", { class: "infobox" },
    image_url && picture(image_url, ""),
    h("h3", { dir: "auto" }, link(url, title)),
    h("p", { dir: "auto" }, content),
    attributeList(attributes),
    facts(...links.map((entry) => link(entry.url, entry.title))));

/** @type {(attributes: Attribute[] | undefined) => Child} */
const attributeList = (attributes) => attributes && h("dl", {}, attributes.map(({ label, value }) => [h("dt", {}, label), h("dd", {}, value)]));
