// One saved file: a page laid out, a picture, or the way to download anything else.

import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, number } from "../lib/format.js";
import { prose } from "../lib/markdown.js";
import { addressLine, empty, facts, link, notes } from "../lib/parts.js";
import { imageOf } from "../lib/picture.js";
import { outline } from "../results/outline.js";
import { apiPath, downloadFile, routeTo } from "./files.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Entry } from "./page.js" */

// As much as one fetch may give.
const maxShown = 200_000;

/** @type {(id: string, path: string, entries: Entry[]) => Promise<Child>} */
export async function fileView(id, path, entries) {
  const entry = entries.find((entry) => entry.path === path);
  if (!entry) return empty("The archive has no such file");
  const { url, title, date, size = 0 } = entry;
  const read = () => request(apiPath(id, "files", path));
  const paths = new Set(entries.map((entry) => entry.path));
  /** @type {(href: string) => string | undefined} */
  const route = (href) => {
    const target = href.replace(/^\.\.\/|#.*/g, "");
    return paths.has(target) ? routeTo(id, target) : undefined;
  };

  /** @type {Child} */
  let content;
  if (path.endsWith(".md")) {
    const text = (await (await read()).text()).replace(/^---\n.*?\n---\n/s, ""); // the header says what the front matter does
    const [body] = await prose([{ text: text.slice(0, maxShown), base: url, route }]);
    content = [text.length > maxShown && notes([`These are the first ${number(maxShown)} characters. Download the file for the rest.`]), h("div", { class: "columns" }, body, outline(body))];
  } else if (/\.(png|jpg|gif|webp|avif)$/.test(path)) {
    content = imageOf(await (await read()).blob(), title ?? "");
  }
  return h("article", { class: "stack document" },
    h("header", {}, addressLine(url), h("h2", { dir: "auto" }, link(url, title || path)), facts(date, bytes(size), downloadFile(id, path))),
    content);
}
