// Small pieces that several pages use.

import { faultOf } from "./api.js";
import { fill, h } from "./dom.js";
import { icon, icons } from "./icons.js";

/** @import { Child } from "./dom.js" */
/** @import { Fault } from "./api.js" */

/**
 * Reads an address from the web; anything but http and https is none.
 * @type {(address: string | undefined, base?: string) => URL | undefined}
 */
export function webURL(address, base) {
  const url = address && URL.canParse(address, base) ? new URL(address, base) : undefined;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : undefined;
}

/**
 * The only way from outside text to an href.
 * @type {(address: string | undefined, ...children: Child[]) => HTMLElement}
 */
export function link(address, ...children) {
  const url = webURL(address);
  return url ? h("a", { href: url.href, target: "_blank", rel: "noopener noreferrer" }, ...children) : h("span", {}, ...children);
}

/** @type {(address: string) => HTMLElement} */
export function addressLine(address) {
  const url = webURL(address);
  return h("div", { class: "address" }, url ? [h("b", {}, url.host), (url.pathname + url.search).replace(/^\/$/, "")] : address);
}

/** @type {(label: Child, click: (event: Event) => unknown, kind?: string) => HTMLButtonElement} */
export const button = (label, click, kind = "") => h("button", { type: "button", class: kind, click }, label);

/** @type {(label: Child, tone?: string) => HTMLElement} */
export const badge = (label, tone = "") => h("span", { class: `badge ${tone}` }, label);

/**
 * A line of short facts; those that are missing are left out.
 * @type {(...items: Child[]) => HTMLElement}
 */
export const facts = (...items) => h("div", { class: "facts" }, items.filter(Boolean).map((item) => h("span", {}, item)));

/** @type {(fault: Fault | undefined) => Child} */
export const problem = (fault) =>
  fault && h("div", { class: "notice bad" }, icon(icons.alert), h("p", {}, h("code", {}, fault.code), " ", fault.message));

/**
 * A place for content that is on its way, or for the reason that it did not come.
 * @type {(content: Promise<Child>) => HTMLElement}
 */
export function later(content) {
  const place = h("div", { class: "stack" });
  content.catch((error) => problem(faultOf(error))).then((children) => fill(place, children));
  return place;
}

/** @type {(texts: string[] | undefined) => HTMLElement[]} */
export const notes = (texts) => (texts ?? []).map((text) => h("p", { class: "notice" }, text));

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const empty = (title, ...children) => h("div", { class: "empty" }, h("strong", {}, title), ...children);

/** @type {(title: string, description: Child) => HTMLElement} */
export const pageHeader = (title, description) => h("header", { class: "page-header" }, h("h1", { tabindex: -1 }, title), h("p", {}, description));

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);

/** @type {(headings: string[], rows: Child[][]) => HTMLElement} */
export const table = (headings, rows) =>
  h("div", { class: "scroll" },
    h("table", {},
      h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)))),
      h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))))));
