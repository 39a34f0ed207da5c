// The note under a review. Like the draft, the host holds it, so it outlasts Later and a reload.

import { useState } from "react";
import { createStore, type StoreApi } from "zustand";
import { watchNews } from "../api/desktop";
import { rpc } from "../api/host";
import { hostState } from "../api/store";

/** The host does not echo a change, so a question's own copy goes stale. */
const notes = new Map<number, StoreApi<string>>();

function noteOf(id: number, held: string): StoreApi<string> {
  const known = notes.get(id);
  if (known) return known;
  const waiting = new Set(hostState().questions.map((question) => question.id));
  for (const other of notes.keys()) if (!waiting.has(other)) notes.delete(other);
  const note = createStore(() => held);
  notes.set(id, note);
  return note;
}

watchNews((news) => {
  if (news.type !== "elsewhere" || news.request.type !== "setDeclineNote") return;
  noteOf(news.request.id, "").setState(news.request.note);
});

export function typeNote(id: number, note: string): void {
  noteOf(id, "").setState(note);
  // It fails only for a question that has just ended.
  rpc({ type: "setDeclineNote", id, note }).catch(() => {});
}

/** A store, so that a keystroke does not draw the whole review again. `held` only seeds it. */
export function useDeclineNote(id: number, held: string): StoreApi<string> {
  return useState(() => noteOf(id, held))[0];
}

/** How many characters too long it is, counted as the host counts them. */
export function excessOf(note: string, longest: number): number {
  return Math.max(0, [...note].length - longest);
}
