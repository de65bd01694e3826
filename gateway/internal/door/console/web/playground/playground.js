// A tool's page: its form, the call under way, and the outcome.

import { faultOf, runTool } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { button, empty, notes, pageHeader, problem } from "../lib/parts.js";
import { views } from "../results/views.js";
import { toolForm } from "./form.js";
import { outcomePanel } from "./outcome.js";

/** @import { Outcome } from "../lib/api.js" */
/** @import { Page, Run } from "../shell.js" */
/** @import { Args, Tool } from "./form.js" */

/**
 * The page outlives a visit, so that coming back finds its form and answer as they were.
 * @type {(tool: Tool, run: Run) => Page & {run: (args: Args) => void}}
 */
export function playground(tool, run) {
  const view = views[tool.name];
  const form = toolForm(tool, view, call);
  const announcement = h("p", { class: "unseen", role: "status" });
  const welcome = () => empty("Nothing asked yet", h("code", {}, JSON.stringify(tool.example)), button("Try this example", () => run(tool.name, tool.example)));
  const output = h("div", {}, welcome());
  const page = h("div", {}, pageHeader(tool.title, tool.description), h("div", { class: "stack" }, form.element, output), announcement);
  let running = new AbortController();
  let chosenTab = () => "";

  async function call() {
    running.abort();
    const { signal } = (running = new AbortController());
    const args = form.read();
    const bar = h("progress", { "aria-label": "Progress" });
    const step = h("span", {}, "Working…");
    const cancel = () => {
      running.abort();
      fill(output, welcome());
      page.querySelector("input")?.focus();
    };
    fill(output, h("div", { class: "card working" }, bar, step, button("Cancel", cancel, "small")));

    const began = performance.now();
    /** @type {Outcome} */
    const outcome = await runTool(tool.name, args, signal, ({ done, total, message }) => {
      if (total > 0) Object.assign(bar, { max: total, value: done });
      step.textContent = total > 0 ? `${done} of ${total} · ${message}` : message;
    }).catch((error) => ({ text: "", error: faultOf(error) }));
    const took = performance.now() - began;

    const { result, error } = outcome;
    const shown = result ? [...notes(result.notes), await view.render(result, { args, run })] : problem(error);
    if (signal.aborted) return;
    const panel = outcomePanel({ tool: tool.name, args, outcome, took }, shown, chosenTab());
    chosenTab = panel.chosen;
    fill(output, panel.element);
    announcement.textContent = error ? `Failed: ${error.message}` : `Answered in ${duration(took)}.`;
  }

  return {
    name: tool.name, title: tool.title, icon: tool.icon, open: () => page,
    run(args) {
      form.write(args);
      chosenTab = () => "";
      page.querySelector("h1")?.focus(); // the button that asked for this is about to go
      call();
    },
  };
}
