// Runs in a world of its own, and readies a loaded page for screenshots.

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/**
 * Gives the areas to show, in pixels from the page's top left, once their pictures and fonts have come or patience, in milliseconds, is over.
 * @param {string} selector
 * @param {number} patience
 * @returns {Promise<Area[]>}
 */
async function areasToShow(selector, patience) {
  const all = [...document.querySelectorAll("body *")].filter((e) => e instanceof HTMLElement);
  const matches = selector ? [...document.querySelectorAll(selector)] : [];
  const outermost = matches.filter((e) => !e.parentElement?.closest(selector));
  unroll(all);
  for (const e of all) {
    const { position } = getComputedStyle(e);
    // What floats over the page would cover the part that was asked for.
    const isAside = selector && position === "fixed" && !e.closest(selector) && !e.querySelector(selector);
    if (isAside) e.style.setProperty("display", "none", "important");
    if (e instanceof HTMLImageElement || e instanceof HTMLIFrameElement) e.loading = "eager";
  }
  const loaded = Promise.allSettled([document.fonts.ready, ...[...document.images].map((image) => image.decode())]);
  await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, patience))]);
  scrollTo({ left: 0, top: 0, behavior: "instant" });
  const root = document.documentElement;
  if (!selector) return [{ x: 0, y: 0, width: root.scrollWidth, height: Math.max(root.scrollHeight, document.body?.scrollHeight ?? 0) }];
  return outermost.filter((e) => e.checkVisibility({ visibilityProperty: true })).map((e) => {
    const { x, y, width, height } = e.getBoundingClientRect();
    return { x, y, width, height };
  });
}

/**
 * Gives its full height to a pane that scrolls in the page's place, as an application's does.
 * @param {HTMLElement[]} all
 */
function unroll(all) {
  for (const pane of [document.body, ...all]) {
    const isLarge = pane && pane.clientWidth > innerWidth / 2 && pane.clientHeight > innerHeight / 2;
    if (!isLarge || pane.scrollHeight <= pane.clientHeight + 1 || !/auto|scroll/.test(getComputedStyle(pane).overflowY)) continue;
    for (let e = /** @type {HTMLElement | null} */ (pane); e; e = e.parentElement) {
      if (getComputedStyle(e).position === "fixed") e.style.setProperty("position", "absolute", "important");
      for (const [name, value] of Object.entries({ height: "auto", "max-height": "none", overflow: "visible" })) e.style.setProperty(name, value, "important");
    }
  }
}
