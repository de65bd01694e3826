// Each client's set-up, ready to copy.

import { json, token } from "../lib/api.js";
import { codeBlock } from "../lib/code.js";
import { h } from "../lib/dom.js";
import { later, pageHeader } from "../lib/parts.js";
import { tabs } from "../lib/tabs.js";

/** @import { Child } from "../lib/dom.js" */
/** @typedef {{id: string, name: string, where: string, language: string, text: string}} Setup */

/** @type {(secret: string) => Promise<{endpoint: string, setups: Setup[]}>} */
const setupsWith = (secret) => json("console/api/setups", { body: { token: secret } });

/** @type {(admin: boolean) => HTMLElement} */
export const connectPage = (admin) => h("div", {}, pageHeader("Connect", "Give your agent these tools. Pick its client, and copy the set-up."), later(clients(admin)));

/** @type {(admin: boolean) => Promise<Child>} */
async function clients(admin) {
  const [real, masked] = await Promise.all([setupsWith(token()), setupsWith(token() && "••••••••••••")]);
  const caption = token() ? "Your token is hidden here, and included when you copy" : "This gateway needs no token";
  const { list, panel } = tabs("Clients", Object.fromEntries(real.setups.map((setup, i) => [
    setup.name,
    () => h("div", { class: "stack" }, h("p", {}, setup.where), codeBlock(caption, masked.setups[i].text, setup.text)),
  ])));
  return [
    admin && token() && h("p", { class: "notice accent" }, h("span", {}, "These set-ups hold the administrator's token. For someone else, make one with ", h("code", {}, "porthole token add NAME"), ".")),
    h("section", { class: "outcome" }, h("div", { class: "toolbar" }, list), panel),
    codeBlock("Any other MCP client: Streamable HTTP" + (token() && ", with the token as a bearer token"), real.endpoint),
    h("p", { class: "hint" }, "Programs without MCP can use REST, which ", h("a", { href: "v1/openapi.json", target: "_blank" }, "openapi.json"), " describes."),
  ];
}
