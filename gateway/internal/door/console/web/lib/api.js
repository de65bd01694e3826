// Calls the gateway, with the token that this browser remembers.

/** @typedef {{code: string, message: string}} Fault */
/** @typedef {{done: number, total: number, message: string}} Progress */
/** @typedef {{result?: any, text: string, error?: Fault}} Outcome */

const tokenKey = "porthole.token";

/** @type {() => string} */
export const token = () => localStorage.getItem(tokenKey) ?? "";

/** @type {(secret: string) => void} */
export const remember = (secret) => (secret ? localStorage.setItem(tokenKey, secret) : localStorage.removeItem(tokenKey));

export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/**
 * Gives anything thrown the form of the gateway's own errors.
 * @type {(error: unknown) => Fault}
 */
export const faultOf = (error) =>
  error instanceof Refusal ? error : { code: "no_answer", message: `The gateway's answer did not arrive (${error}). Check that it is running, and try again.` };

/**
 * Sends a request, and throws a Refusal for an error status. A refused token
 * also fires "unauthorized" at the window.
 * @param {string} path
 * @param {{method?: string, body?: unknown, accept?: string, signal?: AbortSignal, secret?: string}} [options]
 * @returns {Promise<Response>}
 */
export async function request(path, { body, method = body ? "POST" : "GET", accept = "*/*", signal, secret } = {}) {
  const headers = new Headers({ Accept: accept });
  const bearer = new TextEncoder().encode(secret ?? token()); // a header takes bytes, one a character
  if (bearer.length > 0) headers.set("Authorization", `Bearer ${String.fromCharCode(...bearer)}`);
  if (body) headers.set("Content-Type", "application/json");
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) });
  if (response.ok) return response;
  if (response.status === 401 && secret === undefined) dispatchEvent(new Event("unauthorized"));
  const fault = await response.json().catch(() => ({})); // a proxy's error page is not JSON
  throw new Refusal({ code: fault.code ?? `status_${response.status}`, message: fault.message ?? "The gateway, or a proxy before it, refused the call." });
}

/** @type {(...call: Parameters<typeof request>) => Promise<any>} */
export const json = async (...call) => (await request(...call)).json();

/**
 * Runs a tool, and passes on its progress as it comes.
 * @param {string} name
 * @param {object} args
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} report
 * @returns {Promise<Outcome>}
 */
export async function runTool(name, args, signal, report) {
  const response = await request(`v1/${name}`, { body: args, accept: "application/x-ndjson", signal });
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (!line.progress) return { text: "", ...line };
      report(line.progress);
    }
  }
  throw new Error("it broke off");
}
