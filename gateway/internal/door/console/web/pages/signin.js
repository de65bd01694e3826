// What stands before the console: the question for the token, or the news that there is no gateway.

import { faultOf, json, remember } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, problem } from "../lib/parts.js";

/** @import { Fault } from "../lib/api.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Session } from "../shell.js" */

/** @type {(...children: Child[]) => HTMLElement} */
const gate = (...children) =>
  h("main", { class: "gate" }, h("img", { src: "console/logo.svg", alt: "" }), h("h1", {}, "Porthole"), h("p", {}, "See the web as your agent does."), ...children);

/** @type {(fault: Fault) => HTMLElement} */
export const unreachable = (fault) => gate(problem(fault), button("Try again", () => location.reload()));

/**
 * Asks until the gateway accepts a token, which is then remembered.
 * @type {(revoked: boolean) => Promise<Session>}
 */
export const signIn = (revoked) => new Promise((resolve) => {
  const input = h("input", { id: "token", type: "password", required: true, autocomplete: "current-password" });
  const verdict = h("div", { role: "alert" }, revoked && problem({ code: "unauthorized", message: "The remembered token no longer works." }));

  /** @type {(event: Event) => Promise<void>} */
  async function submit(event) {
    event.preventDefault();
    // People paste the whole line of .env, or a header's value.
    const secret = input.value.trim().replace(/^(PORTHOLE_TOKEN=|Bearer\s+)/i, "").replace(/^(["'])(.*)\1$/, "$2");
    try {
      const session = await json("console/api/session", { secret });
      remember(secret);
      resolve(session);
    } catch (error) {
      fill(verdict, problem(faultOf(error)));
      input.select();
    }
  }

  fill(document.body, gate(h("form", { class: "card", submit },
    h("label", { for: "token" }, "Token"),
    input,
    verdict,
    h("button", { class: "primary" }, "Sign in"),
    h("small", {}, "Use ", h("code", {}, "PORTHOLE_TOKEN"), " from the gateway's ", h("code", {}, ".env"), ", or a token from its operator. This browser remembers it until you sign out."))));
  input.focus();
});
