// Runs before a panel that is in development, and before no other. It copies the console's messages to the window.
// It is joined into one line, as prelude.js is.
(() => {
  const host = parent;
  const LONGEST = 4000;

  function part(ancestors) {
    return function (_, value) {
      if (typeof value === "bigint") return `${value}n`;
      if (typeof value === "function") return `function ${value.name}`;
      if (typeof value === "number" && !Number.isFinite(value)) return String(value);
      if (typeof value !== "object" || value === null) return value;
      if (value instanceof Error || value instanceof RegExp) return String(value);
      if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
      while (ancestors.length > 0 && ancestors.at(-1)[1] !== this) ancestors.pop();
      if (ancestors.some(([original]) => original === value)) return "(circular)";
      const shown = value instanceof Map || value instanceof Set ? [...value] : value;
      ancestors.push([value, shown]);
      return shown;
    };
  }

  function describe(value) {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return JSON.stringify(value, part([]));
    } catch {
      return Object.prototype.toString.call(value);
    }
  }

  for (const level of ["debug", "log", "info", "warn", "error"]) {
    const original = console[level];
    console[level] = (...values) => {
      original.apply(console, values);
      const text = values.map(describe).join(" ").slice(0, LONGEST);
      const { stack } = values.find((value) => value instanceof Error) ?? new Error();
      host.postMessage({ jsonrpc: "2.0", method: "midcall/console", params: { level, text, stack } }, "*");
    };
  }

  document.currentScript.remove();
})();
