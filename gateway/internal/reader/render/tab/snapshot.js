// Takes the page out as HTML, with the hidden attribute on all that a reader cannot see
// and, in the style attribute, what style sheets say that bears on the meaning of text.

/**
 * What an element inherits from those around it.
 * @typedef {object} Surroundings
 * @property {boolean} shown false inside something erased, where sizes and places mean nothing
 * @property {boolean} veiled the whole page is invisible, as some are until their fonts have come
 * @property {number} x how far the ancestors are scrolled
 * @property {number} y
 */

/**
 * What is to change. It is gathered first, since each change would force a new layout.
 * @typedef {object} Findings
 * @property {Element[]} erased elements that show nothing, whatever their descendants' styles
 * @property {ChildNode[]} inkless elements and texts that inherit their invisibility
 * @property {Element[]} visible elements that show in spite of a hidden attribute
 * @property {[Element, string][]} styled elements whose style has a meaning, with declarations that say it
 * @property {HTMLIFrameElement[]} frames
 * @property {ShadowRoot[]} roots
 */

/** Formulas are kept whole: a typeset one hides its source from sight on purpose. */
const FORMULA = "math, .katex, mjx-container, .MathJax, .mwe-math-element";
const UNDRAWN = "head, template, noscript, script, style, link, meta, source, track, area";
/** What has done its work, and is most of a page's bytes. Scripts that hold data stay. */
const SPENT = "style, noscript, script:not([type]), script[type=''], script[type*=javascript], script[type=module]";
const MAX_FRAME_DEPTH = 3;

/** @param {Element} element @returns {Iterable<Node>} */
function drawnChildren(element) {
  const assigned = element.localName === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes?.() : null;
  return assigned?.length ? assigned : (element.shadowRoot ?? element).childNodes;
}

/** @param {CSSStyleDeclaration} style @param {DOMRect} box @param {Surroundings} around */
function isOffScreen(style, box, around) {
  const placed = style.position === "absolute" || style.position === "fixed";
  const moved = style.position !== "static" || style.transform !== "none" || parseFloat(style.marginLeft) < 0 || parseFloat(style.marginTop) < 0;
  if (!moved || box.width === 0 || box.height === 0) return false;
  const pastLeft = -box.right - around.x;
  const pastRight = box.left + around.x - innerWidth;
  // Wide tables and rows of slides run off the page too, on the side where lines end.
  const [pastStart, pastEnd] = style.direction === "rtl" ? [pastRight, pastLeft] : [pastLeft, pastRight];
  return pastStart >= 0 || box.bottom + around.y <= 0 || (placed && pastEnd > 2 * innerWidth);
}

/** @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {DOMRect} box */
function isCropped(element, style, box) {
  if (style.transform !== "none" && box.width * box.height === 0 && element.offsetWidth * element.offsetHeight > 0) return true;
  if (/^(inset\((50|100)%\)|circle\(0(px|%)?[ )])/.test(style.clipPath)) return true;
  if (style.position !== "static" && /^rect\(([01]px,? ?){4}\)$/.test(style.clip)) return true;
  const flat = (box.width <= 1 && style.overflowX !== "visible") || (box.height <= 1 && style.overflowY !== "visible");
  if (!flat || style.display === "inline" || !element.checkVisibility()) return false;
  // A descendant that is placed against something further out is not cropped.
  return ![...element.querySelectorAll("*")].some((inner) => {
    const { position } = getComputedStyle(inner);
    const escapes = position === "fixed" || (position === "absolute" && !element.contains(/** @type {HTMLElement} */ (inner).offsetParent));
    return escapes && inner.clientHeight > 1;
  });
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isTransparent(element, style) {
  if (style.opacity !== "0") return false;
  // What fades in as it scrolls into view has a transition or starts displaced, and a whole page that is clear is about to.
  const fadesIn = style.transitionDuration !== "0s" || style.animationName !== "none" || style.transform !== "none" || style.willChange !== "auto";
  return !fadesIn && !element.querySelector("main, article, h1");
}

/** @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {Surroundings} around */
function isErased(element, style, around) {
  if (element.localName === "body") return false;
  if (style.display === "none") return true;
  if (!around.shown || style.display === "contents") return false;
  const box = element.getBoundingClientRect();
  return isOffScreen(style, box, around) || isCropped(element, style, box) || isTransparent(element, style);
}

/** Reports whether the element's own text is invisible. A descendant's may show. @param {Element} element @param {CSSStyleDeclaration} style @param {Surroundings} around */
function isInkless(element, style, around) {
  if (style.visibility !== "visible" && around.shown && !around.veiled) return true;
  if (element.localName === "img") return false;
  const clear = /^rgba\(.*, 0\)$/.test(style.color) && style.textShadow === "none" && style.webkitTextStrokeWidth === "0px";
  return parseFloat(style.fontSize) < 2 || parseFloat(style.textIndent) < -900 || (clear && !isPaintedThrough(element));
}

/** Reports whether the text is a window on a background, as in a gradient heading. @param {Element | null} element @returns {boolean} */
function isPaintedThrough(element) {
  return element !== null && (getComputedStyle(element).backgroundClip.includes("text") || isPaintedThrough(element.parentElement));
}

/** Declares how an element is struck, raised, lowered, counted or set as a table. @param {Element} element @param {CSSStyleDeclaration} style */
function meaningOf(element, style) {
  const tag = element.localName;
  const declarations = [];
  if (style.textDecorationLine.includes("line-through")) declarations.push("text-decoration:line-through");
  if (tag === "li" && /alpha|latin|roman|greek|decimal/.test(style.listStyleType)) declarations.push(`list-style-type:${style.listStyleType}`);
  if (/^(inline-)?table(-row|-cell)?$/.test(style.display) && !/^t(able|r|d|h)$/.test(tag)) declarations.push(`display:${style.display}`);
  if (style.display.startsWith("inline") && tag !== "sup" && tag !== "sub") declarations.push(...shiftOf(element, style));
  return declarations.join(";");
}

/** @param {Element} element @param {CSSStyleDeclaration} style @returns {string[]} */
function shiftOf(element, style) {
  const align = style.verticalAlign;
  if (align === "super" || align === "sub") return [`vertical-align:${align}`];
  if (style.fontVariantPosition !== "normal") return [`vertical-align:${style.fontVariantPosition}`];
  const moved = style.position === "relative" && parseFloat(style.top) !== 0;
  if (!moved && (align === "baseline" || align === "middle")) return [];
  const smaller = element.parentElement && parseFloat(style.fontSize) < parseFloat(getComputedStyle(element.parentElement).fontSize);
  if (!smaller && align.endsWith("top")) return [];
  return [`vertical-align:${align}`, `font-size:${style.fontSize}`, ...(moved ? [`position:relative;top:${style.top}`] : [])];
}

/**
 * Finds what is hidden in an element, and reports whether any of it shows. Only
 * the outermost of what is hidden for one cause is noted, so that the extractor
 * can keep a closed tab's panel and still drop what is hidden within it.
 * @param {HTMLElement} element @param {Surroundings} around @param {Findings} found
 * @returns {boolean}
 */
function inspect(element, around, found) {
  if (element.matches(UNDRAWN)) return false;
  const style = getComputedStyle(element);
  const erased = isErased(element, style, around);
  if (erased) around = { ...around, shown: false };
  else if (around.shown && style.overflow !== "visible") around = { ...around, x: around.x + element.scrollLeft, y: around.y + element.scrollTop };
  const inkless = isInkless(element, style, around);
  const noted = found.inkless.length;
  let shows = !inkless;
  const meaning = meaningOf(element, style);
  if (meaning) found.styled.push([element, meaning]);
  if (element.shadowRoot) found.roots.push(element.shadowRoot);
  for (const child of element.matches(FORMULA) ? [] : drawnChildren(element)) {
    if (child.nodeType === Node.ELEMENT_NODE) shows = inspect(/** @type {HTMLElement} */ (child), around, found) || shows;
    else if (inkless && child.nodeType === Node.TEXT_NODE && child.nodeValue?.trim()) found.inkless.push(/** @type {Text} */ (child));
  }
  if (erased) found.erased.push(element);
  else if (!shows) found.inkless.splice(noted, Infinity, element);
  else if (element.localName === "iframe" && element.clientWidth > 1 && element.clientHeight > 1) found.frames.push(/** @type {HTMLIFrameElement} */ (element));
  else if (element.hidden === true) found.visible.push(element);
  return shows && !erased;
}

/** @param {ChildNode} node */
function hide(node) {
  const page = /** @type {Document} */ (node.ownerDocument);
  let element = /** @type {Element} */ (node);
  // A script can put a block in a paragraph, which a parser would move out of it.
  if (node.nodeType === Node.TEXT_NODE || (element.localName === "p" && element.firstElementChild)) {
    element = page.createElement(node.nodeType === Node.TEXT_NODE ? "span" : "div");
    node.replaceWith(element);
    element.append(node);
  }
  element.toggleAttribute("hidden", true);
}

/**
 * Marks a document, which spoils it, and returns the HTML inside one of its elements.
 * @param {Document} page @param {Element} top @param {number} depth of frames
 * @returns {string}
 */
function serialise(page, top, depth) {
  for (const animation of page.getAnimations()) {
    if (animation.playbackRate !== 0 && Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
  /** @type {Findings} */
  const found = { erased: [], inkless: [], visible: [], styled: [], frames: [], roots: [] };
  const view = /** @type {Window} */ (page.defaultView);
  if (page.body) inspect(page.body, { shown: true, veiled: getComputedStyle(page.body).visibility !== "visible", x: view.scrollX, y: view.scrollY }, found);

  // A frame's HTML takes the place of a token, since copying its nodes would lose their shadow roots.
  const token = crypto.getRandomValues(new Uint32Array(2)).join("");
  const frames = depth < MAX_FRAME_DEPTH ? found.frames.filter((frame) => frame.contentDocument?.body) : [];
  const framed = frames.map((frame) => {
    const inner = /** @type {Document} */ (frame.contentDocument);
    for (const link of inner.links) link.href = `${link.href}`;
    for (const image of inner.images) if (image.src) image.src = `${image.src}`;
    return serialise(inner, inner.body, depth + 1);
  });
  frames.forEach((frame, i) => frame.replaceWith(Object.assign(page.createElement("div"), { textContent: `${token}-${i}-` })));

  for (const [element, meaning] of found.styled) element.setAttribute("style", `${element.getAttribute("style") ?? ""};${meaning}`);
  [...found.erased, ...found.inkless].forEach(hide);
  for (const element of found.visible) element.removeAttribute("hidden");
  for (const root of [page, ...found.roots]) root.querySelectorAll(SPENT).forEach((element) => element.remove());
  return top.getHTML({ shadowRoots: found.roots }).replace(new RegExp(`${token}-(\\d+)-`, "g"), (_, i) => framed[i]);
}

/**
 * Takes the page's HTML, and gives a function that hands it over piece by piece.
 * @param {number} length of a piece
 */
function snapshot(length) {
  const root = document.documentElement ?? document.createElement("html");
  const opening = /** @type {Element} */ (root.cloneNode()).outerHTML.replace(/<\/[^<]*>$/, "");
  const html = `<!DOCTYPE html>${opening}${serialise(document, root, 0)}</html>`;
  const whole = { url: location.href, bytes: new TextEncoder().encode(html).length };
  let start = 0;
  return () => {
    const splitsPair = /[\uD800-\uDBFF]/.test(html.charAt(start + length - 1));
    const piece = html.slice(start, start + length + Number(splitsPair));
    start += piece.length;
    return { ...whole, html: piece, more: start < html.length };
  };
}
