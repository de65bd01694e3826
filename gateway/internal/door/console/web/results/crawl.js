// A site's map, or what an archive saved.

import { h } from "../lib/dom.js";
import { addressLine, button, link, problem, table } from "../lib/parts.js";

/** @import { Fault } from "../lib/api.js" */
/** @import { Context } from "./views.js" */
/** @typedef {{url: string, title?: string, date?: string, error?: Fault}} Entry */

/** @type {(result: {pages: Entry[]}, context: Context) => HTMLElement} */
export const crawlResult = ({ pages }, { run }) =>
  h("div", { class: "listing" }, table(["Page", "Date", ""], pages.map(({ url, title, date, error }) => [
    [link(url, title || url), addressLine(url), problem(error)], date, button("Fetch", () => run("fetch", { url }), "small"),
  ])));
