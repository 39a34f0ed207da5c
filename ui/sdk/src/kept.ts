// What a panel leaves with the host, so that a new frame for the same question can carry on. MCP Apps calls it view state.

import { request } from "./channel";
import { reportError } from "./page";
import type { Kept } from "./types";

const listeners = new Set<() => void>();
let kept: Kept = {};
let hostKeeps = false;

export function keptNow(): Kept {
  return kept;
}

export function watchKept(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Until then, values last only as long as the frame. */
export function keepInHost(): void {
  hostKeeps = true;
}

/** Takes values that the host already has. */
export function replaceKept(values: Kept): void {
  kept = values;
  for (const listener of listeners) listener();
}

export function keep(changes: Kept): void {
  replaceKept({ ...kept, ...changes });
  if (!hostKeeps) return;
  // If these cannot be kept, older ones must not come back in their place.
  let state: unknown = null;
  try {
    state = JSON.parse(JSON.stringify(kept, refuseLoss));
  } catch (error) {
    reportError(error);
  }
  request("ui/set-view-state", { state }).catch(reportError);
}

/** JSON would turn a Set into {}, a Date into text and NaN into null. */
function refuseLoss(this: Record<string, unknown>, key: string): unknown {
  const value = this[key];
  const isPlain =
    typeof value === "object" && value !== null
      ? Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype
      : value === null || ["string", "boolean", "undefined"].includes(typeof value) || Number.isFinite(value);
  if (!isPlain) throw new Error(`"${key}" cannot be kept, because JSON cannot hold ${String(value)}.`);
  return value;
}
