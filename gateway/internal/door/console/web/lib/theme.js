// Light or dark: the system's choice until the user makes one.

const themeKey = "porthole.theme";

/** @type {() => void} */
export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(themeKey) ?? "";
}

/**
 * Switching back to the system's scheme follows the system again.
 * @type {() => void}
 */
export function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if ((localStorage.getItem(themeKey) ?? system) === system) localStorage.setItem(themeKey, system === "dark" ? "light" : "dark");
  else localStorage.removeItem(themeKey);
  applyTheme();
}
