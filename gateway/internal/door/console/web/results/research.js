// Research: passages under their numbered sources.

import { h } from "../lib/dom.js";
import { prose } from "../lib/markdown.js";
import { addressLine, badge, empty, facts, link, notes, problem, webURL } from "../lib/parts.js";
import { passageCard, passageSource } from "./passages.js";

/** @import { Fault } from "../lib/api.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Passage } from "./passages.js" */
/** @import { Context } from "./views.js" */
/** @typedef {{title: string, url: string, date?: string, snippet?: string, passages: Passage[] | null, mirrors?: string[], weak_match?: boolean, not_about?: string[], error?: Fault}} Source */

/** @type {(result: {sources: Source[] | null, weak_match: boolean, left_out?: string[]}, context: Context) => Promise<Child>} */
export async function researchResult({ sources, weak_match, left_out = [] }, { run }) {
  if (!sources?.length) return empty("No sources");
  const bodies = await prose(sources.flatMap(({ url, passages }) => (passages ?? []).map((passage) => passageSource(passage, url))));
  const list = h("ol", { class: "sources" }, sources.map(({ title, url, date, snippet, passages, mirrors = [], weak_match: isWeak, not_about, error }) =>
    h("li", {}, h("div", { class: "stack" },
      h("header", {}, addressLine(url), h("h3", { dir: "auto" }, link(url, title || url)),
        facts(date, isWeak && badge("weak match", "warn"), not_about && badge(`may not be about ${not_about.join(" or ")}`, "warn"),
          ...mirrors.map((mirror) => link(mirror, `also at ${webURL(mirror)?.host}`)))),
      snippet && h("p", { dir: "auto" }, snippet),
      problem(error),
      passages?.map((passage) => passageCard(passage, /** @type {HTMLElement} */ (bodies.shift()), (offset) => run("fetch", { url, offset })))))));
  return h("div", { class: "stack" },
    weak_match && notes(["No source answers this well."]),
    list,
    left_out.length > 0 && facts("Read, with nothing to add:", ...left_out.map((url) => link(url, webURL(url)?.host ?? url))));
}
