// The note under a review.

import { heldHook } from "./useHeld";

/** Gives a store, so that a keystroke does not draw the whole review again. */
export const useDeclineNote = heldHook<string>(
  (id, note) => ({ type: "setDeclineNote", id, note }),
  (request) => (request.type === "setDeclineNote" ? [request.id, request.note] : undefined),
);

/** How many characters too long it is, counted as the host counts them. */
export function excessOf(note: string, longest: number): number {
  return Math.max(0, [...note].length - longest);
}
