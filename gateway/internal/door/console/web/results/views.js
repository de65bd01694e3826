// What is particular to each tool's page.

import { crawlResult } from "./crawl.js";
import { enginesResult } from "./engines.js";
import { fetchResult } from "./fetch.js";
import { researchResult } from "./research.js";
import { queryChips, searchResult } from "./search.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Args } from "../playground/form.js" */
/** @import { Run } from "../shell.js" */
/** @typedef {{args: Args, run: Run}} Context The call's arguments, and the way to a next call. */
/** @typedef {{prompt: string, featured?: string[], render: (result: any, context: Context) => Child | Promise<Child>}} View */

/** @type {Record<string, View>} */
export const views = {
  search: { prompt: "Search the web", featured: ["categories", "time_range", "max_results"], render: searchResult },
  fetch: { prompt: "An address, or several parted by spaces", featured: ["query", "find", "mode", "outline"], render: fetchResult },
  research: { prompt: "Ask a question", render: researchResult },
  crawl: { prompt: "A site's address", featured: ["query", "mode", "max_pages"], render: crawlResult },
  suggest: { prompt: "The start of a query", render: ({ suggestions }, { run }) => queryChips("Search for", suggestions, (query) => run("search", { query })) || "No suggestions." },
  engines: { prompt: "A category, or nothing for an overview", render: enginesResult },
};
