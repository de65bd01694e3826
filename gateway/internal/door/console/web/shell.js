// The frame around every page, and the way between them.

import { archivesPage } from "./archives/page.js";
import { remember, token } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { icon, icons } from "./lib/icons.js";
import { button } from "./lib/parts.js";
import { switchTheme } from "./lib/theme.js";
import { connectPage } from "./pages/connect.js";
import { statusPage } from "./pages/status.js";
import { playground } from "./playground/playground.js";

/** @import { Tool } from "./playground/form.js" */
/** @typedef {{version: string, caller: string, admin: boolean, tools: Tool[], codes: Record<string, string>}} Session */
/** @typedef {(tool: string, args: Record<string, unknown>) => void} Run Opens a tool's page and runs it. */
/**
 * @typedef {object} Page
 * @property {string} name
 * @property {string} title
 * @property {string} icon
 * @property {(left: AbortSignal, rest: string) => HTMLElement} open Gets what follows its name in the address.
 */

/** @type {(session: Session) => void} */
export function shell(session) {
  /** @type {Run} */
  const run = (name, args) => {
    location.hash = `#/${name}`;
    tools.find((tool) => tool.name === name)?.run(args);
  };
  const tools = session.tools.map((tool) => playground(tool, run));
  /** @type {Page[]} */
  const gateway = [
    { name: "status", title: "Status", icon: icons.status, open: (left) => statusPage(session, left) },
    { name: "archives", title: "Archives", icon: icons.archives, open: (_, rest) => archivesPage(rest) },
    { name: "connect", title: "Connect", icon: icons.connect, open: () => connectPage(session.admin) },
  ];
  const nav = h("nav", { "aria-label": "Pages" }, group("Playground", tools), group("Gateway", gateway));
  const main = h("main");
  const focusPage = () => /** @type {HTMLElement | null} */ (main.querySelector("[data-first]") ?? main.querySelector("h1"))?.focus();

  let visit = new AbortController();
  const route = () => {
    const [, name, ...rest] = location.hash.split("/");
    const page = [...tools, ...gateway].find((page) => page.name === name) ?? tools[0];
    visit.abort();
    visit = new AbortController();
    document.title = `${page.title} · Porthole`;
    fill(main, page.open(visit.signal, rest.join("/")));
    for (const entry of nav.querySelectorAll("a")) entry.ariaCurrent = entry.hash === `#/${page.name}` ? "page" : null;
    scrollTo(0, 0);
    main.querySelector("h1")?.focus();
  };

  fill(document.body, h("div", { class: "shell" },
    button("Skip to the page", focusPage, "skip"),
    h("header", { class: "sidebar" },
      h("a", { class: "brand", href: "#/" }, h("img", { src: "console/logo.svg", alt: "" }), "Porthole", h("small", {}, session.version)),
      nav,
      h("div", { class: "account" },
        button([icon(icons.theme), h("span", {}, "Light or dark")], switchTheme, "quiet"),
        token() && button([icon(icons.leave), h("span", {}, `Sign out ${session.caller}`)], signOut, "quiet"))),
    main));
  addEventListener("hashchange", route);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || document.activeElement?.matches("input, textarea, select")) return;
    event.preventDefault();
    focusPage();
  });
  route();
}

/** @type {(title: string, pages: Page[]) => HTMLElement} */
const group = (title, pages) =>
  h("div", { role: "group", "aria-label": title },
    h("p", { "aria-hidden": "true" }, title),
    pages.map((page) => h("a", { href: `#/${page.name}` }, icon(page.icon), page.title)));

/** @type {() => void} */
function signOut() {
  remember("");
  location.reload();
}
