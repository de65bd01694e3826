// A site's map, or what an archive saved.

import { downloadZip, routeTo } from "../archives/files.js";
import { h } from "../lib/dom.js";
import { bytes, number, plural } from "../lib/format.js";
import { listing } from "../lib/listing.js";
import { button, facts, link } from "../lib/parts.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Entry } from "../archives/page.js" */
/** @import { Context } from "./views.js" */
/** @typedef {{id: string, saved: number, unchanged: number, failed: number, assets: number, assets_failed: number, bytes: number}} Archive */
/** @typedef {{scope: string, pages: Entry[], found: number, truncated: boolean, complete: boolean, archive?: Archive}} Crawl */

/** @type {(result: Crawl, context: Context) => Child} */
export const crawlResult = ({ scope, pages, found, truncated, complete, archive }, { args, run }) => [
  facts(`${plural(found, "page")} found under ${scope}`, truncated && "max_pages left some out"),
  !complete && h("div", { class: "notice" }, h("p", {}, "Time ran out before the crawl ended. ", button("Go on", () => run("crawl", args), "small"))),
  archive && summary(archive),
  listing(pages,
    ({ url, path }, label) => (archive && path ? h("a", { href: routeTo(archive.id, path) }, label) : link(url, label)),
    ({ url, date }) => facts(date, button("Fetch", () => run("fetch", { url }), "small"))),
];

/** @type {(archive: Archive) => HTMLElement} */
function summary(archive) {
  const failed = archive.failed + archive.assets_failed;
  return h("div", { class: "answer archive" },
    h("div", {},
      h("a", { href: routeTo(archive.id) }, `${plural(archive.saved, "page")} in the archive`),
      facts(archive.unchanged && `${number(archive.unchanged)} unchanged`, archive.assets && plural(archive.assets, "file"), failed && `${number(failed)} failed`, bytes(archive.bytes))),
    downloadZip(archive.id));
}
