const KEPT = "midcall/kept";

/**
 * What the server will get, so that Midcall checks that: no undefined, and a Date as text.
 * Numbers pass untouched, since JSON would refuse a BigInt and turn NaN into null.
 */
export function asData(content: unknown): unknown {
  const kept: unknown[] = [];
  const json = JSON.stringify(content, (_, part: unknown) => {
    const isLost = typeof part === "bigint" || (typeof part === "number" && !Number.isFinite(part));
    return isLost ? { [KEPT]: kept.push(part) - 1 } : part;
  });
  return JSON.parse(json, (_, part: { [KEPT]?: number } | null) => kept[part?.[KEPT] ?? -1] ?? part);
}
