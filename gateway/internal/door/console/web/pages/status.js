// How the gateway is: its parts, engines, cache, memory, errors and tokens.

import { faultOf, json } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { bytes, duration, number, percent, plural, span } from "../lib/format.js";
import { badge, card, empty, pageHeader, problem, table } from "../lib/parts.js";
import { historyChart, meter } from "./charts.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Session } from "../shell.js" */
/** @import { Sample } from "./charts.js" */
/** @typedef {{name: string, state: "up" | "down" | "off", advice?: string}} Part */
/** @typedef {{instance: string, engine: string, searches: number, success_rate: number, latency_ms: number, error?: string, history: Sample[]}} Engine */
/** @typedef {{name: string, calls: number, failed: number, limited: number, by_tool: Record<string, number>}} Usage */
/** @typedef {{limit_bytes: number, pools: {name: string, size_bytes: number, held_bytes: number, waiting: number}[]}} Memory */
/**
 * @typedef {object} Status
 * @property {number} uptime_seconds
 * @property {Part[]} parts
 * @property {Engine[]} engines
 * @property {Record<string, {hits: number, misses: number}> | null} cache
 * @property {Memory} memory
 * @property {Record<string, number> | null} recent_errors
 */

const refreshMS = 5000;
const tones = { up: "good", down: "bad", off: "" };

/** @type {Record<string, [title: string, job: string]>} */
const roles = {
  gateway: ["Gateway", ""],
  searxng: ["SearXNG", "Asks the search engines."],
  valkey: ["Valkey", "Keeps the cache."],
  renderer: ["Chromium", "Runs pages' JavaScript."],
  ranker: ["Ranker", "Finds passages by meaning."],
};

/** @type {(session: Session, left: AbortSignal) => HTMLElement} */
export function statusPage(session, left) {
  const body = h("div", { class: "stack" });
  const refresh = async () => {
    if (left.aborted) return;
    // Redrawing would take away what the user is selecting or scrolling by keyboard.
    if (!document.hidden && !body.contains(document.activeElement) && getSelection()?.type !== "Range") {
      fill(body, await report(session).catch((error) => problem(faultOf(error))));
    }
    setTimeout(refresh, refreshMS);
  };
  getSelection()?.removeAllRanges();
  refresh();
  return h("div", {}, pageHeader("Status", "The gateway's parts, and how its searches and reads have fared. This page keeps itself current."), body);
}

/** @type {(session: Session) => Promise<Child>} */
async function report(session) {
  /** @type {[Status, false | {tokens: Usage[] | null}]} */
  const [status, usage] = await Promise.all([json("v1/status"), session.admin && json("v1/usage")]);
  return [
    h("div", { class: "parts" }, status.parts.map((part) => partCard(part, status.uptime_seconds))),
    status.parts.map(({ name, state, advice }) => advice && h("div", { class: `notice ${tones[state]}` }, h("p", {}, h("b", {}, `${roles[name][0]} is ${state}: `), advice))),
    card("Engines", h("div", { class: "engines" }, engines(status.engines))),
    h("div", { class: "halves" }, card("Cache hit rate", cache(status.cache ?? {})), card("Errors in the last hour", errors(status.recent_errors ?? {}, session.codes))),
    card("Memory", memory(status.memory)),
    usage && usage.tokens?.length ? card("Use by token", tokens(usage.tokens)) : null,
  ];
}

/** @type {(part: Part, uptime: number) => HTMLElement} */
function partCard({ name, state }, uptime) {
  const [title, job] = roles[name];
  return h("section", { class: "card part" },
    h("h2", {}, title, badge(state, tones[state])),
    h("p", {}, job || `Running for ${span(uptime)}.`));
}

/** @type {(all: Engine[]) => HTMLElement} */
function engines(all) {
  if (all.length === 0) return empty("No searches yet", h("p", {}, "Each engine appears here once it has been asked."));
  const slowest = all.flatMap((engine) => engine.history).reduce((most, sample) => Math.max(most, sample.error ? 0 : sample.latency_ms), 1);
  const several = all.some((engine) => engine.instance !== all[0].instance);
  return table(["Engine", "Recent searches", "Success", "Median time", "Asked"], all.map((engine) => [
    [h("b", {}, engine.engine), several && h("small", {}, engine.instance), engine.error && h("small", { class: "bad" }, engine.error)],
    historyChart(engine.history, slowest),
    h("span", { class: "share" }, meter(engine.success_rate, engine.success_rate < 0.5 ? "bad" : engine.success_rate < 0.9 ? "warn" : "good"), percent(engine.success_rate)),
    engine.latency_ms ? duration(engine.latency_ms) : "–",
    plural(engine.searches, "time"),
  ]));
}

/** @type {(kinds: Record<string, {hits: number, misses: number}>) => Child} */
function cache(kinds) {
  const used = Object.entries(kinds).map(([kind, { hits, misses }]) => ({ kind, hits, asked: hits + misses })).filter(({ asked }) => asked > 0);
  if (used.length === 0) return empty("Nothing asked yet");
  const [hits, asked] = used.reduce(([hits, asked], one) => [hits + one.hits, asked + one.asked], [0, 0]);
  return [
    h("p", { class: "figure" }, percent(hits / asked), h("small", {}, ` of ${plural(asked, "look-up")} since the start`)),
    used.map(({ kind, hits, asked }) => h("div", { class: "bar" }, h("span", {}, kind), meter(hits / asked), h("span", {}, `${number(hits)} / ${number(asked)}`))),
  ];
}

/** @type {(memory: Memory) => Child} */
const memory = ({ limit_bytes, pools }) => [
  h("p", { class: "figure" }, bytes(limit_bytes), h("small", {}, " for the gateway and its child processes (PORTHOLE_MEMORY)")),
  pools.map(({ name, size_bytes, held_bytes, waiting }) =>
    h("div", { class: "bar" }, h("span", {}, name), meter(held_bytes / size_bytes), h("span", {}, `${bytes(held_bytes)} / ${bytes(size_bytes)}`),
      waiting > 0 && h("small", {}, `${number(waiting)} waiting`))),
];

/** @type {(counts: Record<string, number>, meanings: Record<string, string>) => Child} */
function errors(counts, meanings) {
  const sorted = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  if (sorted.length === 0) return empty("None");
  return sorted.map(([code, count]) =>
    h("div", { class: "bar" }, h("code", {}, code), meter(count / sorted[0][1], "bad"), h("span", {}, number(count)), h("small", {}, meanings[code]?.replaceAll("`", ""))));
}

/** @type {(all: Usage[]) => HTMLElement} */
const tokens = (all) =>
  table(["Token", "Calls", "Failed", "Limited", "By tool"], all.map((usage) => [
    h("b", {}, usage.name), number(usage.calls), number(usage.failed), number(usage.limited),
    Object.entries(usage.by_tool ?? {}).map(([tool, calls]) => `${tool} ${number(calls)}`).join(", "),
  ]));
