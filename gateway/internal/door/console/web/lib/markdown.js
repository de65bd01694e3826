// Builds Markdown from the tree that the gateway parses.

import { json } from "./api.js";
import { h } from "./dom.js";
import { icon, icons } from "./icons.js";
import { button, link, webURL } from "./parts.js";
import { picture } from "./picture.js";

/** @typedef {{tag?: string, text?: string, attributes?: Record<string, string>, children?: Tree[]}} Tree */
/**
 * @typedef {object} Source
 * @property {string} text Markdown.
 * @property {string} base The address that its links start from.
 * @property {(href: string) => string | undefined} [route] The console's page for a link, if it has one.
 */

const plainTags = new Set("p h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong del hr br thead tbody tr th td".split(" "));

/**
 * Lays out each text. If the gateway will not, they are shown as they are.
 * @type {(sources: Source[]) => Promise<HTMLElement[]>}
 */
export async function prose(sources) {
  if (sources.length === 0) return [];
  /** @type {{trees?: Tree[][]}} */
  const { trees } = await json("console/api/markdown", { body: { texts: sources.map((source) => source.text) } }).catch(() => ({}));
  return sources.map((source, i) =>
    h("div", { class: "prose", dir: "auto" }, trees ? trees[i].map((tree) => node(tree, source)) : h("pre", {}, source.text)));
}

/** @type {(tree: Tree, source: Source) => Node | string} */
function node({ tag, text = "", attributes = {}, children = [] }, source) {
  if (!tag) return text;
  const inside = children.map((child) => node(child, source));
  const target = attributes.href ?? attributes.src;
  const route = target && source.route?.(target);
  if (route) return h("a", { href: route }, tag === "img" ? [icon(icons.picture), " ", attributes.alt || "Picture"] : inside);
  switch (tag) {
    case "a":
      return link(webURL(target, source.base)?.href, inside);
    case "img":
      return pictureOnRequest(webURL(target, source.base)?.href, attributes.alt);
    case "table":
      return h("div", { class: "scroll" }, h("table", {}, inside));
    default:
      return h(/** @type {"span"} */ (plainTags.has(tag) ? tag : "span"), { start: attributes.start, align: attributes.align }, inside);
  }
}

/**
 * The model gets a page's pictures only as words, and each one shown costs the token a call.
 * @type {(address: string | undefined, alt: string) => Node | string}
 */
function pictureOnRequest(address, alt) {
  if (!address) return alt;
  const ask = button([icon(icons.picture), alt || "Picture"], (event) => {
    event.preventDefault(); // it may lie inside a link
    ask.replaceWith(picture(address, alt));
  }, "small");
  ask.title = "Show this picture";
  return ask;
}
