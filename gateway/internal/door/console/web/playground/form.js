// A tool's form, built from the same description as its MCP schema.

import { h, uniqueID } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button } from "../lib/parts.js";

/** @typedef {{name: string, type: string, help?: string, default?: string, enum?: string[]}} Field */
/** @typedef {Record<string, unknown>} Args */
/** @typedef {{name: string, title: string, description: string, icon: string, subject: string, example: Args, fields: Field[]}} Tool */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */
/** @typedef {{element: HTMLFormElement, read: () => Args, write: (args: Args) => void}} Form */

/**
 * @param {Tool} tool
 * @param {{prompt?: string, featured?: string[]}} layout The subject's placeholder, and the arguments always in sight.
 * @param {() => void} run
 * @returns {Form}
 */
export function toolForm(tool, { prompt, featured = [] }, run) {
  // The subject's box stands for url and urls alike.
  const one = tool.subject.replace(/s$/, "");
  const subject = h("input", { name: tool.subject, "aria-label": tool.subject, placeholder: prompt, "data-first": true, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const options = tool.fields.filter(({ name }) => name !== tool.subject && name !== one).map((field) => ({ field, control: controlFor(field) }));
  const extra = options.filter(({ field }) => !featured.includes(field.name));
  const changed = h("span", { class: "badge accent" });

  /** @type {() => Args} */
  function read() {
    const entries = [[one, subject.value.trim() || undefined], ...options.map(({ field, control }) => [field.name, valueOf(field, control)])];
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  /** @type {(args: Args) => void} */
  function write(args) {
    subject.value = [args[one] ?? args[tool.subject] ?? ""].flat().join(" ");
    for (const { field, control } of options) {
      const text = [args[field.name] ?? (field.enum || field.type === "boolean" ? field.default : "") ?? ""].flat().join("\n");
      if (field.type === "boolean") /** @type {HTMLInputElement} */ (control).checked = text === "true";
      else control.value = text;
    }
    countChanged();
  }

  // A setting that is folded away must not be forgotten.
  function countChanged() {
    const count = extra.filter(({ field, control }) => valueOf(field, control) !== undefined).length;
    changed.textContent = count ? `${count} set` : "";
  }

  /** @type {(some: typeof options) => HTMLElement | false} */
  const grid = (some) => some.length > 0 && h("div", { class: "fields" }, some.map(({ field, control }) => labelled(field, control)));
  /** @type {(event: Event) => void} */
  const submit = (event) => {
    event.preventDefault();
    run();
  };
  // The gateway checks the arguments, so that the user sees the errors that a model would.
  const element = h("form", { class: "card tool-form", novalidate: true, submit, input: countChanged },
    h("div", { class: "subject" }, icon(tool.icon), subject, h("button", { class: "primary" }, "Run")),
    grid(options.filter(({ field }) => featured.includes(field.name))),
    extra.length > 0 && h("details", {},
      h("summary", {}, "More options", changed),
      grid(extra),
      button("Reset options", () => write({ [one]: subject.value }), "small")));
  write({});
  return { element, read, write };
}

/** @type {(field: Field) => Control} */
function controlFor(field) {
  const common = { id: uniqueID(), name: field.name, placeholder: field.default, autocapitalize: "off", spellcheck: "false" };
  if (field.type === "array") return h("textarea", { ...common, rows: 1, title: "One a line; Shift+Enter adds a line", keydown: runOnEnter });
  if (field.enum) return h("select", common, !field.default && h("option", { value: "" }, "–"), field.enum.map((value) => h("option", {}, value)));
  if (field.type === "boolean") return h("input", { ...common, type: "checkbox" });
  return h("input", { ...common, inputmode: { integer: "numeric", number: "decimal" }[field.type] });
}

/** @type {(event: KeyboardEvent) => void} */
function runOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  /** @type {HTMLTextAreaElement} */ (event.target).form?.requestSubmit();
}

/** @type {(field: Field, control: Control) => HTMLElement} */
function labelled(field, control) {
  const help = h("small", { id: uniqueID() }, field.help);
  control.setAttribute("aria-describedby", help.id);
  return h("div", { class: "field" }, h("label", { for: control.id }, field.name), control, help);
}

/**
 * An argument's value, or undefined while it is at its default.
 * @type {(field: Field, control: Control) => unknown}
 */
function valueOf(field, control) {
  if (field.type === "boolean") {
    const { checked } = /** @type {HTMLInputElement} */ (control);
    return checked === (field.default === "true") ? undefined : checked;
  }
  const text = control.value.trim();
  if (text === "" || (field.enum && text === field.default)) return undefined;
  if (field.type === "array") return text.split(/\s*\n\s*/);
  return field.type !== "string" && Number.isFinite(Number(text)) ? Number(text) : text;
}
