// Runs in an app's frame after the panels' prelude, and is joined into one line like it.
// An app does not declare that it needs `eval` or a worker, so the window learns of that only when one is blocked.
// `eval` is left to without_eval.js.
addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
  if (blockedURI === "eval") return;
  parent.postMessage({ jsonrpc: "2.0", method: "midcall/blocked", params: { effectiveDirective, blockedURI } }, "*");
}, true);
document.currentScript.remove();
