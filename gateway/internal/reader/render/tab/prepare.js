// Runs in every frame before the page's own scripts.
(() => {
  // A closed shadow root shows its text like any other, but could not be read.
  const attachShadow = Element.prototype.attachShadow;
  /** @param {ShadowRootInit} init */
  Element.prototype.attachShadow = function (init) {
    return attachShadow.call(this, { ...init, mode: "open" });
  };

  // WebRTC's UDP passes no proxy. Our own browsers forbid it by a flag; this covers one started by someone else.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) Reflect.deleteProperty(window, name);
})();
