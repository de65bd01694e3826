// Where an archive's files are, and how they reach the user's disk.

import { faultOf, request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon, icons } from "../lib/icons.js";
import { button } from "../lib/parts.js";

/** @import { Child } from "../lib/dom.js" */

/** @type {(id: string, path?: string) => string} */
export const routeTo = (id, path) => ["#/archives", id, path].filter(Boolean).join("/");

/** @type {(id: string, ...rest: string[]) => string} */
export const apiPath = (id, ...rest) => ["v1/archives", encodeURIComponent(id), ...rest].join("/");

/**
 * A button whose work takes a while, and may be refused.
 * @type {(label: Child, work: () => Promise<unknown>, kind?: string) => HTMLElement}
 */
export function action(label, work, kind = "") {
  const refusal = h("small", { class: "bad", role: "alert" });
  const control = button(label, async () => {
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    refusal.textContent = await work().then(() => "", (error) => faultOf(error).message);
    control.ariaBusy = null;
  }, `small ${kind}`);
  return h("span", { class: "action" }, control, refusal);
}

/**
 * A plain link could not carry the token, so the page fetches the file and hands it over.
 * @type {(label: string, path: string, name: string) => HTMLElement}
 */
const download = (label, path, name) => action([icon(icons.download), label], async () => {
  const href = URL.createObjectURL(await (await request(path)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

/** @type {(id: string) => HTMLElement} */
export const downloadZip = (id) => download("Download all", apiPath(id, "zip"), `${id}.zip`);

/** @type {(id: string, path: string, label?: string) => HTMLElement} */
export const downloadFile = (id, path, label = "Download") => download(label, apiPath(id, "files", path), path.slice(path.lastIndexOf("/") + 1));
