// Runs only where the policy forbids `eval`, and is joined into one line. WebKit throws for it, but fires no event.
(() => {
  const params = { effectiveDirective: "script-src", blockedURI: "eval" };
  const telling = (attempt) => (...parts) => {
    try {
      return attempt(...parts);
    } catch (error) {
      // Zod, which nearly every app has, tries an empty function to learn whether it may, and does without.
      const isProbe = parts.find(Array.isArray).every((source) => source === "");
      if (error instanceof EvalError && !isProbe) parent.postMessage({ jsonrpc: "2.0", method: "midcall/blocked", params }, "*");
      throw error;
    }
  };
  const watched = (original) => new Proxy(original, { apply: telling(Reflect.apply), construct: telling(Reflect.construct) });
  for (const { prototype } of [Function, (async () => {}).constructor]) {
    Object.defineProperty(prototype, "constructor", { value: watched(prototype.constructor) });
  }
  Object.assign(window, { eval: watched(eval), Function: Function.prototype.constructor });
})();
