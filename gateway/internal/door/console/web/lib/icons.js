// Line drawings on a 24 by 24 grid. Each tool's comes from the gateway.

import { svg } from "./dom.js";

export const icons = {
  status: "M2 12h5l3-8 4 16 3-8h5",
  archives: "M3 4h18v5H3zm2 5v11h14V9m-9 4h4",
  connect: "M9 2v5m6-5v5M6 7h12v5a6 6 0 0 1-12 0zm6 11v4",
  copy: "M9 9h12v12H9zM5 15H3V3h12v2",
  clock: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0m9-5v5l3 2",
  text: "M4 6h16M4 12h16M4 18h10",
  bolt: "M13 2 4 14h7l-1 8 9-12h-7z",
  alert: "M12 3 2 20h20zm0 7v4m0 3v.01",
  picture: "M3 4h18v16H3zm0 13 6-6 5 5 3-3 4 4M16 8v.01",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5",
  leave: "M10 4H4v16h6m5-12 4 4-4 4m4-4H9",
  download: "M12 3v12m-5-5 5 5 5-5M4 20h16",
};

/** @type {(path: string) => SVGElement} */
export const icon = (path) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));
