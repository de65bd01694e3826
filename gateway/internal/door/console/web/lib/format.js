// Writes numbers for people.

/** @type {(n: number) => string} */
export const number = (n) => n.toLocaleString("en");

/** @type {(n: number, one: string, many?: string) => string} */
export const plural = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @type {(share: number) => string} */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @type {(ms: number) => string} */
export const duration = (ms) => (ms < 999.5 ? `${Math.round(ms)}\u00a0ms` : `${(ms / 1000).toFixed(1)}\u00a0s`);

/** @type {(n: number) => string} */
export function bytes(n) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(n, 1)) / 3));
  return `${Number((n / 1000 ** power).toPrecision(3))}\u00a0${["B", "KB", "MB", "GB", "TB"][power]}`;
}

/** @type {(seconds: number) => string} */
export function span(seconds) {
  const [size, unit] = /** @type {const} */ ([[86400, "day"], [3600, "hour"], [60, "minute"]]).find(([size]) => seconds >= size) ?? [1, "second"];
  return plural(Math.floor(seconds / size), unit);
}

/** @type {(time: string) => string} */
export const moment = (time) => new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
