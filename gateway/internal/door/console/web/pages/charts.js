// The status page's small charts.

import { h, svg } from "../lib/dom.js";
import { duration, moment } from "../lib/format.js";

/** @typedef {{at: string, latency_ms: number, error?: string}} Sample */

const slots = 60; // as many as the gateway keeps
const height = 28;

/**
 * A bar for each recent search, the latest last. A failure is a hollow bar of
 * full height, so that it does not differ by colour alone.
 * @type {(history: Sample[], slowest: number) => SVGElement}
 */
export function historyChart(history, slowest) {
  const shown = history.slice(-slots);
  const failed = shown.filter((sample) => sample.error).length;
  const bars = Array.from({ length: slots }, (_, i) => {
    const sample = shown[i - slots + shown.length];
    const tall = !sample ? 1 : sample.error ? height : Math.max(3, (height * sample.latency_ms) / slowest);
    return svg("rect", { x: i * 6 + 1, y: height + 1 - tall, width: 4, height: tall, rx: 1, class: !sample ? "unused" : sample.error ? "failed" : undefined },
      sample && svg("title", {}, `${moment(sample.at)}: ${sample.error || duration(sample.latency_ms)}`));
  });
  return svg("svg", { class: "history", viewBox: `0 0 ${slots * 6} ${height + 2}`, role: "img", "aria-label": `${failed} of the last ${shown.length} searches failed` }, bars);
}

/**
 * A bar for a share from 0 to 1, whose number stands beside it.
 * @type {(share: number, tone?: string) => HTMLElement}
 */
export function meter(share, tone = "") {
  const bar = h("span", { class: `meter ${tone}`, "aria-hidden": "true" });
  bar.style.setProperty("--share", `${share * 100}%`);
  return bar;
}
