// A page that was read: its Markdown with an outline, its passages, or the places of a text.

import { h } from "../lib/dom.js";
import { number, plural } from "../lib/format.js";
import { prose } from "../lib/markdown.js";
import { addressLine, badge, button, facts, link, notes, problem } from "../lib/parts.js";
import { imageOf } from "../lib/picture.js";
import { outline } from "./outline.js";
import { passageCard, passageSource } from "./passages.js";
import { placeCard } from "./places.js";

/** @import { Fault } from "../lib/api.js" */
/** @import { Source } from "../lib/markdown.js" */
/** @import { Heading } from "./outline.js" */
/** @import { Passage } from "./passages.js" */
/** @import { Place } from "./places.js" */
/** @import { Context } from "./views.js" */
/** @typedef {{mime_type: string, data: string}} Image */
/**
 * @typedef {object} Page
 * @property {string} url
 * @property {string} [final_url]
 * @property {string} title
 * @property {string} content
 * @property {string} [author]
 * @property {string} [date]
 * @property {string} [extractor]
 * @property {string} [mode]
 * @property {string} [render]
 * @property {string} [written_by]
 * @property {number} [page_count]
 * @property {number} [next_offset]
 * @property {number} [total_chars]
 * @property {Heading[]} [headings]
 * @property {Passage[]} [passages]
 * @property {Place[]} [places]
 * @property {number} [matches]
 * @property {Image} [image]
 * @property {(Image & {label: string})[]} [pictures]
 * @property {string[]} [notes]
 * @property {Fault} [error]
 */

/** @type {(result: {pages: Page[]}, context: Context) => Promise<HTMLElement[]>} */
export async function fetchResult({ pages }, context) {
  const sources = pages.map(sourcesOf);
  const bodies = await prose(sources.flat());
  return pages.map((page, i) => pageView(page, bodies.splice(0, sources[i].length), context));
}

/** @type {(page: Page) => Passage[] | undefined} */
const passagesOf = (page) => (page.written_by ? undefined : page.passages);

/** @type {(page: Page) => Source[]} */
function sourcesOf(page) {
  if (page.places || page.pictures) return [];
  const base = page.final_url ?? page.url;
  return passagesOf(page)?.map((passage) => passageSource(passage, base)) ?? (page.content ? [{ text: page.content, base }] : []);
}

/** @type {(image: Image, label: string) => HTMLElement} */
const imageView = ({ data, mime_type }, label) => imageOf(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], { type: mime_type }), label);

/** @type {(page: Page, bodies: HTMLElement[], context: Context) => HTMLElement} */
function pageView(page, bodies, { args, run }) {
  const { url, final_url = url, next_offset, image } = page;
  // A match that only the full page had comes with the way in which that was read.
  const way = { mode: page.mode ?? (args.mode === "llm" ? undefined : args.mode), render: page.render ?? args.render, links: args.links };
  // These offsets count from the top of the document, and next_offset from that of the section asked for.
  /** @type {(offset: number) => void} */
  const readFrom = (offset) => run("fetch", { url, offset, selector: args.selector, ...way });
  const passages = passagesOf(page);
  return h("article", { class: "stack document" },
    h("header", {},
      addressLine(final_url),
      page.title && h("h2", { dir: "auto" }, link(final_url, page.title)),
      facts(page.author, page.date, page.page_count && plural(page.page_count, "page"), page.total_chars && plural(page.total_chars, "character"),
        page.matches !== undefined && badge(`${number(page.matches)} ${page.matches === 1 ? "match" : "matches"}`, page.matches ? "accent" : "warn"),
        page.extractor && badge(page.extractor), page.written_by && badge(`written by ${page.written_by}`, "warn"))),
    problem(page.error),
    notes(page.notes),
    image && imageView(image, page.title),
    page.pictures?.map((picture) => h("figure", { class: "shot" }, h("figcaption", {}, picture.label), imageView(picture, picture.label))),
    !page.error && !page.pictures && h("div", { class: "columns" },
      page.places && h("div", { class: "stack" }, page.places.map((place) => placeCard(place, readFrom))),
      bodies.length > 0 && h("div", { class: "stack" }, passages?.map((passage, i) => passageCard(passage, bodies[i], readFrom)) ?? bodies),
      outline(passages ? undefined : bodies[0], page.headings, next_offset && bodies.length > 0 && !args.section ? next_offset : 0, readFrom)),
    next_offset && h("p", {}, button(page.pictures ? "Next pictures" : `Continue from ${number(next_offset)}`, () => run("fetch", { ...args, ...way, url, offset: next_offset, fresh: undefined }))));
}
