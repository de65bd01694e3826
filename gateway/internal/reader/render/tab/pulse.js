// Runs before the page's own scripts and defines __porthole, which reports on
// the page's progress and can move its clock on to the next timer, and __portholeScroll.
// settle.go and scroll.go decide.
(() => {
  if (window !== top) return;

  // Pages replace these, so keep the real ones.
  const { setTimeout, setInterval, clearTimeout, requestAnimationFrame, requestIdleCallback, Promise, Date } = window;
  const realNow = performance.now.bind(performance);
  const realDate = Date.now;

  /** @typedef {{due: number, handle: number, run: () => void}} Timer */
  /** @type {Map<number, Timer>} by the ID that the page was given */
  const timers = new Map();
  /** How far the page's clock is ahead, and how far it was when the text last grew. */
  let skew = 0;
  let skewAtGrowth = 0;
  /** How far it was ahead when the page was last scrolled, from where the horizon counts anew. */
  let skewAtScroll = 0;
  let timersSet = 0;
  const now = () => realNow() + skew;
  /** Moving the clock re-arms every timer, so a page with more keeps real time. */
  const MAX_TIMERS = 1000;
  /** Text that keeps growing by timer extends the horizon, up to this many times its length. */
  const MAX_EXTENSION = 3;

  /** @param {Timer} timer */
  const arm = (timer) => (timer.handle = setTimeout(timer.run, Math.max(0, Math.ceil(timer.due - now()))));

  /** @param {boolean} repeats @param {Function} native */
  const scheduler = (repeats, native) =>
    /** @param {TimerHandler} callback @param {number} [delay] @param {unknown[]} args */
    function (callback, delay, ...args) {
      if (typeof callback !== "function") return native(callback, delay);
      const wait = Math.max(0, Number(delay) | 0);
      /** @type {Timer} */
      const timer = {
        due: now() + wait,
        handle: 0,
        run() {
          if (repeats) {
            timer.due = now() + wait;
            arm(timer);
          } else timers.delete(id);
          callback.apply(window, args);
        },
      };
      const id = arm(timer);
      timersSet++;
      timers.set(id, timer);
      return id;
    };

  window.setTimeout = scheduler(false, setTimeout);
  window.setInterval = scheduler(true, setInterval);
  /** @param {number} [id] */
  window.clearTimeout = window.clearInterval = (id) => {
    clearTimeout(timers.get(Number(id))?.handle ?? id);
    timers.delete(Number(id));
  };
  // Debouncers compare clocks when their timer fires, so the clocks move too.
  performance.now = now;
  Date.now = () => realDate() + Math.ceil(skew);
  window.Date = new Proxy(Date, {
    construct: (target, args, derived) => Reflect.construct(target, args.length ? args : [Date.now()], derived),
  });
  let framesAskedFor = 0;
  /** @param {FrameRequestCallback} callback */
  window.requestAnimationFrame = (callback) => {
    framesAskedFor++;
    return requestAnimationFrame((time) => callback(time + skew));
  };

  /**
   * Moves the clock to the next timer, if that is within the horizon.
   * @param {number} horizon in milliseconds
   */
  function skip(horizon) {
    if (timers.size > MAX_TIMERS) return false;
    let due = Infinity;
    timers.forEach((timer) => (due = Math.min(due, timer.due)));
    // The least step keeps a timer that re-arms itself at once from holding the page for ever.
    const next = skew + Math.max(due - now(), 16);
    if (next > Math.min(skewAtGrowth + horizon, skewAtScroll + MAX_EXTENSION * horizon)) return false;
    advance(next);
    return true;
  }

  /** @param {number} next how far the clock is to be ahead */
  function advance(next) {
    skew = next;
    for (const timer of [...timers.values()].sort((a, b) => a.due - b.due)) {
      clearTimeout(timer.handle);
      arm(timer);
    }
  }

  const FURNITURE = "a, button, nav, header, footer, aside, dialog, select, [role=navigation], [role=banner], [role=contentinfo], [role=dialog]";
  const BUSY = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate";
  const BUSY_CLASS = /(^|[\s_-])(spinner|skeleton|shimmer|loader|loading)($|[\s_-])/i;
  const BUSY_TEXT = /^(loading|please wait)\b.{0,30}$|^\p{L}[\p{L} ]{2,24}(…|\.\.\.)$/iu;

  /** @typedef {{all: number, prose: number, placeholder: boolean}} Text */
  /** @param {Node} parent @param {boolean} furniture @param {Text} text */
  function count(parent, furniture, text) {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === 3) {
        const words = (node.nodeValue ?? "").trim();
        text.all += words.length;
        if (furniture) continue;
        text.prose += words.length;
        text.placeholder ||= BUSY_TEXT.test(words);
      } else if (node.nodeType === 1) {
        const element = /** @type {HTMLIFrameElement} */ (node);
        if (!element.checkVisibility({ visibilityProperty: true }) && getComputedStyle(element).display !== "contents") continue;
        const inner = furniture || element.matches(FURNITURE);
        text.placeholder ||= !inner && element.localName !== "img" && (element.matches(BUSY) || BUSY_CLASS.test(element.getAttribute("class") ?? ""));
        if (element.localName !== "iframe") count(element, inner, text);
        const inside = element.shadowRoot ?? element.contentDocument;
        if (inside) count(inside, inner, text);
      }
    }
    return text;
  }

  /** @type {Text} */
  let text = { all: 0, prose: 0, placeholder: false };
  let parsed = false;
  let proseAsParsed = 0;
  let longest = 0;
  let changedAt = 0;
  let measuredAt = 0;

  // Only growth counts as change, since clocks and tickers change for ever.
  function measure() {
    const before = text;
    try {
      text = count(document, false, { all: 0, prose: 0, placeholder: false });
    } catch {
      // The page has broken the DOM's functions, or nests past the stack; it waits as an empty one.
    }
    if (text.all > longest || (before.placeholder && !text.placeholder)) {
      changedAt = realNow();
      skewAtGrowth = skew;
    }
    longest = Math.max(longest, text.all);
    measuredAt = now();
  }

  /** Resolves after the next frame, when the thread has nothing to do: with true if it never had a pause. */
  const rest = () =>
    new Promise((resolve) => {
      // A page that draws no frames, such as one blocked on a style sheet, must still report.
      setTimeout(() => resolve(true), 200);
      // Frameworks put work off by a frame or two, and animations ask for frames for ever.
      /** @param {number} left */
      const frame = (left, asked = framesAskedFor) =>
        requestAnimationFrame(() => requestIdleCallback(() => (left > 0 && asked !== framesAskedFor ? frame(left - 1) : resolve(false))));
      frame(3);
    });

  document.addEventListener("readystatechange", () => {
    if (document.readyState === "interactive") {
      measure();
      proseAsParsed = text.prose;
    }
    parsed ||= document.readyState === "complete"; // a stopped page has no DOMContentLoaded
  });
  document.addEventListener("DOMContentLoaded", () => {
    parsed = true;
    changedAt = realNow();
  });

  /**
   * @param {number} horizon how far timers may be run early, in milliseconds
   * @param {boolean} hurry the last call ran a timer, and nothing came of it
   */
  async function pulse(horizon, hurry) {
    let skipped = hurry && skip(horizon);
    const working = !skipped && (await rest());
    skipped ||= parsed && horizon > 0 && skip(horizon);
    if (skipped) await new Promise((resolve) => setTimeout(resolve));
    if (!skipped || now() - measuredAt > 250) measure();
    // JSON made by hand of numbers and truths alone: a page can tamper with objects, and make them of any size.
    return `{"parsed":${parsed},"skipped":${!!skipped},"working":${!!working},"placeholder":${!!text.placeholder},
      "prose":${text.prose | 0},"drawn":${(text.prose - proseAsParsed) | 0},"unchanged":${realNow() - changedAt}}`;
  }

  // A page that does not watch for scrolling draws nothing on it.
  let watches = false;
  const { observe } = IntersectionObserver.prototype;
  IntersectionObserver.prototype.observe = function (target) {
    watches = true;
    observe.call(this, target);
  };
  const { addEventListener } = EventTarget.prototype;
  /** @param {Parameters<typeof addEventListener>} args */
  EventTarget.prototype.addEventListener = function (...args) {
    watches ||= args[0] === "scroll" || args[0] === "scrollend";
    addEventListener.apply(this, args);
  };

  /** The page itself or, in an application that fills the window, the pane at its middle. */
  function findScroller() {
    /** @param {Element} element */
    const overflows = (element) => element.scrollHeight > element.clientHeight + 1;
    const page = document.scrollingElement ?? document.documentElement;
    if (overflows(page)) return page;
    const panes = [innerHeight / 2, 300].flatMap((y) => document.elementsFromPoint(innerWidth / 2, y));
    return panes.find((pane) => overflows(pane) && /auto|scroll/.test(getComputedStyle(pane).overflowY));
  }

  /** @type {{scroller: Element, top: number, address: string, path: string} | undefined} */
  let start;
  /** How long a handler may put off its look at what is in view, in milliseconds. */
  const DEBOUNCE = 300;

  /**
   * Scrolls, a window at a time, to where the page ends now.
   * @param {number} allowed milliseconds
   */
  async function sweep(allowed) {
    const scroller = start?.scroller ?? findScroller();
    const mayDraw = watches || window.onscroll || document.onscroll || scroller?.["onscroll"] || document.querySelector("iframe[loading=lazy]");
    if (!scroller || !mayDraw) return "{}";
    start ??= { scroller, top: scroller.scrollTop, address: location.href, path: location.pathname };
    const [deadline, end, timersBefore, textBefore] = [realNow() + allowed, scroller.scrollHeight - scroller.clientHeight - 1, timersSet, longest];
    let [moved, cut] = [false, false];
    while (scroller.scrollTop < end) {
      // Some sites go on into the next article.
      cut = realNow() >= deadline || location.pathname !== start.path;
      if (cut) break;
      const [from, timersAtStep] = [scroller.scrollTop, timersSet];
      scroller.scrollTo({ top: from + Math.min(scroller.clientHeight, innerHeight), behavior: "instant" });
      if (scroller.scrollTop <= from) break;
      moved = true;
      await rest();
      if (timersSet === timersAtStep || timers.size > MAX_TIMERS) continue;
      advance(skew + DEBOUNCE);
      await rest();
    }
    if (moved) {
      measure();
      [changedAt, skewAtGrowth, skewAtScroll] = [realNow(), skew, skew];
    }
    return `{"moved":${moved},"cut":${cut},"stirred":${moved && (timersSet > timersBefore || longest > textBefore)}}`;
  }

  /** Goes back, since a long list may keep only the rows that are in view. */
  async function rewind() {
    start?.scroller.scrollTo({ top: start.top, behavior: "instant" });
    await rest();
    if (start && location.href !== start.address) history.replaceState(history.state, "", start.address);
    return "{}";
  }

  Object.defineProperty(window, "__portholeScroll", { value: Object.freeze({ sweep, rewind }) });

  Object.defineProperty(window, "__porthole", {
    /** @param {number} horizon @param {boolean} hurry */
    async value(horizon, hurry) {
      try {
        return await pulse(horizon, hurry);
      } catch {
        return "";
      }
    },
  });
})();
