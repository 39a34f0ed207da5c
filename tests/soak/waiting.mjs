import { setTimeout as sleep } from "node:timers/promises";

/** What takes longer than this counts as stuck. */
export const PATIENCE_MS = 60_000;

/** The promise's value, or `undefined` when it is late. */
export function inTime(promise, patience = PATIENCE_MS) {
  let timer;
  const late = new Promise((resolve) => {
    timer = setTimeout(resolve, patience);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** The first truthy value of `look`, or `undefined` when none comes. */
export async function eventually(look, patience = PATIENCE_MS) {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(25)) {
    const found = await look();
    if (found) return found;
  }
}
