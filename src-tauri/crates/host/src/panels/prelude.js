// Runs in a panel's frame before the panel does, for what neither the sandbox nor the policy covers.
// It is joined into one line: comments stand on lines of their own, and every statement ends with a semicolon.
(() => {
  const host = parent;
  const tell = (method) => host.postMessage({ jsonrpc: "2.0", method }, "*");

  // The first listener of the capture phase, so the panel cannot keep Escape to itself.
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.repeat && !event.isComposing) tell("midcall/escape");
  }, true);
  // A hidden panel could take the focus, and with it what is typed for another question.
  for (const type of ["focus", "keydown"]) addEventListener(type, () => tell("midcall/has-keyboard"), true);
  addEventListener("pagehide", () => tell("midcall/navigated"), true);

  // These would drop the listeners above.
  for (const name of ["open", "write", "writeln"]) {
    const original = Document.prototype[name];
    const whileParsing = name !== "open";
    Document.prototype[name] = function (...text) {
      if (whileParsing && this.readyState === "loading" && this.currentScript) return original.apply(this, text);
      tell("midcall/navigated");
    };
  }

  // Outside a field, the menu offers to reload the frame or the app.
  addEventListener("contextmenu", (event) => {
    if (!event.target.matches?.("input, textarea") && getSelection().isCollapsed) event.preventDefault();
  });

  // No policy stops WebRTC, and a nested frame would bring it back.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) delete window[name];
  new MutationObserver(() => {
    for (const frame of document.querySelectorAll("iframe, frame")) frame.remove();
  }).observe(document, { childList: true, subtree: true });

  document.currentScript.remove();
})();
