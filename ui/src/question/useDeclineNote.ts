// The note under a review.

import type { StoreApi } from "zustand";
import { held, useHeld } from "./useHeld";

const NOTES = held<string>(
  (id, note) => ({ type: "setDeclineNote", id, note }),
  (request) => (request.type === "setDeclineNote" ? [request.id, request.note] : undefined),
);

/** Gives a store, so that a keystroke does not draw the whole review again. */
export function useDeclineNote(id: number, seed: string): [StoreApi<string>, (note: string) => void] {
  return useHeld(NOTES, id, seed);
}

/** How many characters too long it is, counted as the host counts them. */
export function excessOf(note: string, longest: number): number {
  return Math.max(0, [...note].length - longest);
}
