// The engines of each SearXNG, and how they have fared.

import { h } from "../lib/dom.js";
import { duration, percent } from "../lib/format.js";
import { badge, facts, problem, table } from "../lib/parts.js";
import { queryChips } from "./search.js";

/** @import { Fault } from "../lib/api.js" */
/** @import { Context } from "./views.js" */
/** @typedef {{name: string, categories: string[] | null, enabled: boolean, paging: boolean, time_range: boolean, recent?: {success_rate: number, latency_ms?: number, error?: string}}} Engine */
/** @typedef {{url: string, version?: string, categories?: string[], engines: Engine[] | null, error?: Fault}} Instance */

/** @type {(result: {instances: Instance[]}, context: Context) => HTMLElement[]} */
export const enginesResult = ({ instances }, { run }) =>
  instances.map(({ url, version, categories, engines, error }) =>
    h("section", { class: "stack" },
      facts(url, version && `SearXNG ${version}`),
      problem(error),
      queryChips("Categories", categories, (category) => run("engines", { category })),
      engines?.length ? table(["Engine", "Categories", "Runs", "Supports", "Lately"], engines.map((engine) => [
        h("b", {}, engine.name),
        engine.categories?.join(", "),
        engine.enabled ? badge("by default", "good") : badge("when named"),
        [engine.paging && "pages", engine.time_range && "time range"].filter(Boolean).join(", "),
        engine.recent
          ? facts(`${percent(engine.recent.success_rate)} answered`, engine.recent.latency_ms && duration(engine.recent.latency_ms), engine.recent.error && badge(engine.recent.error, "bad"))
          : "–",
      ])) : null));
