// Prepares frames for the snapshot, which puts those that have a body in place and leaves the others to the extractor.

/** @param {Document} page */
function markFrames(page) {
  const frames = [...page.querySelectorAll("iframe")].map((frame) => ({ frame, width: frame.clientWidth, height: frame.clientHeight }));
  for (const { frame, width, height } of frames) {
    const inner = frame.contentDocument;
    // One that was not loaded, as another site's or a PDF is not, still shows its first, empty document.
    const isBlank = inner?.URL === "about:blank" && !inner.body?.hasChildNodes();
    if (inner && !isBlank) {
      markFrames(inner);
      continue;
    }
    inner?.body?.remove();
    frame.setAttribute("width", `${width}`);
    frame.setAttribute("height", `${height}`);
    if (page !== document && frame.src) frame.src = `${frame.src}`; // it will lose its base
  }
}
