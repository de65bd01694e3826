// Research: passages under their numbered sources.

import { h } from "../lib/dom.js";
import { prose } from "../lib/markdown.js";
import { addressLine, empty, facts, link, problem, webURL } from "../lib/parts.js";
import { passageCard, passageSource } from "./passages.js";

/** @import { Fault } from "../lib/api.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Passage } from "./passages.js" */
/** @import { Context } from "./views.js" */
/** @typedef {{title: string, url: string, date?: string, snippet?: string, passages: Passage[] | null, mirrors?: string[], error?: Fault}} Source */

/** @type {(result: {sources: Source[] | null}, context: Context) => Promise<Child>} */
export async function researchResult({ sources }, { run }) {
  if (!sources?.length) return empty("No sources");
  const bodies = await prose(sources.flatMap(({ url, passages }) => (passages ?? []).map((passage) => passageSource(passage, url))));
  return h("ol", { class: "sources" }, sources.map(({ title, url, date, snippet, passages, mirrors = [], error }) =>
    h("li", {}, h("div", { class: "stack" },
      h("header", {}, addressLine(url), h("h3", { dir: "auto" }, link(url, title || url)), facts(date, ...mirrors.map((mirror) => link(mirror, `also at ${webURL(mirror)?.host}`)))),
      snippet && h("p", { dir: "auto" }, snippet),
      problem(error),
      passages?.map((passage) => passageCard(passage, /** @type {HTMLElement} */ (bodies.shift()), (offset) => run("fetch", { url, offset })))))));
}
