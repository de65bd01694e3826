// The archives: all of them, or what one holds.

import { json, request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bytes, moment, number, plural } from "../lib/format.js";
import { listing } from "../lib/listing.js";
import { badge, empty, facts, later, pageHeader, problem } from "../lib/parts.js";
import { tabs } from "../lib/tabs.js";
import { action, apiPath, downloadFile, downloadZip, routeTo } from "./files.js";
import { fileView } from "./viewer.js";

/** @import { Fault } from "../lib/api.js" */
/** @import { Child } from "../lib/dom.js" */
/** @typedef {{id: string, url: string, owner: string, complete: boolean, updated: string}} Header */
/** @typedef {Header & {pages: number, assets: number, failed: number, bytes: number, error?: Fault}} Summary */
/** @typedef {{url: string, title?: string, date?: string, path?: string, size?: number, skipped?: string, error?: Fault}} Entry */
/** @typedef {Header & {combined: string, pages: Entry[] | null, assets: Entry[] | null}} Manifest */

/**
 * @param {string} rest Nothing, an archive's ID, or that and a file's path.
 * @returns {HTMLElement}
 */
export function archivesPage(rest) {
  const [id, ...path] = rest.split("/");
  return h("div", {}, pageHeader("Archives", "The sites that crawl has saved on this gateway."), later(id ? one(id, path.join("/")) : all()));
}

/** @type {() => Promise<Child>} */
async function all() {
  /** @type {{archives: Summary[] | null}} */
  const { archives } = await json("v1/archives");
  if (!archives?.length) return empty("No archives yet", h("p", {}, "Run ", h("a", { href: "#/crawl" }, "crawl"), " with the mode archive to save a site."));
  return archives.map((summary) => {
    const { id, url, owner, pages, assets, failed, error } = summary;
    return h("section", { class: "card archive" },
      h("div", {},
        h("h2", {}, h("a", { href: routeTo(id) }, url || id)),
        problem(error) || facts(plural(pages, "page"), assets && plural(assets, "file"), bytes(summary.bytes), `by ${owner}`, ...state(summary), failed && badge(`${number(failed)} failed`, "bad"))),
      h("div", { class: "chips" }, !error && downloadZip(id), action("Delete", async () => {
        if (!confirm(`Delete the archive of ${url || id}? This cannot be undone.`)) return;
        await request(apiPath(id), { method: "DELETE" });
        dispatchEvent(new Event("hashchange")); // draws the list anew
      }, "bad")));
  });
}

/** @type {(header: Header) => Child[]} */
const state = ({ updated, complete }) => [moment(updated), !complete && badge("unfinished", "warn")];

/** @type {(id: string, path: string) => Promise<Child>} */
async function one(id, path) {
  /** @type {Manifest} */
  const manifest = await json(apiPath(id));
  const [pages, assets] = [manifest.pages, manifest.assets].map((entries) => (entries ?? []).filter((entry) => !entry.skipped));
  const head = h("section", { class: "card archive" },
    h("div", {}, h("h2", {}, h("a", { href: routeTo(id) }, manifest.url)), facts(...state(manifest))),
    h("div", { class: "chips" }, downloadFile(id, manifest.combined, "One Markdown file"), downloadZip(id)));
  if (path) return [head, h("section", { class: "card" }, await fileView(id, path, [...pages, ...assets]))];

  /** @type {(entries: Entry[]) => () => Child} */
  const contents = (entries) => () => listing(entries,
    ({ path }, label) => (path ? h("a", { href: routeTo(id, path) }, label) : label),
    ({ path, date, size = 0 }) => path && facts(date, bytes(size), downloadFile(id, path)));
  const { list, panel } = tabs("Contents", { Pages: contents(pages), "Images and documents": contents(assets) });
  return [head, h("section", { class: "outcome" }, h("div", { class: "toolbar" }, list), panel)];
}
