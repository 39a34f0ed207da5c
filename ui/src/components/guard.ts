// Keeps a click or a key that was meant for something else from answering a question unread.

import { createContext, useEffect, useMemo, useState } from "react";
import { create } from "zustand";

export const GUARD_MS = 400;

export interface Guard {
  /** The buttons that answer do nothing yet. */
  answers: boolean;
  /** Nor do Cancel and Escape, because this question came on the heels of an answer. */
  cancel: boolean;
}

export const GuardContext = createContext<Guard>({ answers: false, cancel: false });

let answeredAt = Number.NEGATIVE_INFINITY;

export function noteAnswer(): void {
  answeredAt = performance.now();
}

const useAppearances = create(() => 0);

document.addEventListener("visibilitychange", () => useAppearances.setState((count) => count + 1));

/** Up for a moment each time `shown` changes, and when the window appears, perhaps under a click meant for another. */
export function useGuard(shown: string): Guard {
  const subject = `${shown} ${useAppearances()}`;
  const [guard, setGuard] = useState({ subject: "", answers: true, cancel: true });
  if (guard.subject !== subject) {
    setGuard({ subject, answers: true, cancel: performance.now() - answeredAt < GUARD_MS });
  }
  useEffect(() => {
    const timer = setTimeout(() => setGuard({ subject, answers: false, cancel: false }), GUARD_MS);
    return () => clearTimeout(timer);
  }, [subject]);
  return useMemo(() => ({ answers: guard.answers, cancel: guard.cancel }), [guard]);
}

/** Once the dialog closes, the second half of a double click or of a double Enter would reach the page and run a tool. */
export function shieldPage(): void {
  const done = new AbortController();
  const options = { capture: true, signal: done.signal };
  const swallow = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
  };
  const onMouse = (event: MouseEvent): void => (event.detail > 1 ? swallow(event) : done.abort());
  const onKey = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && performance.now() - answeredAt < GUARD_MS) swallow(event);
    else done.abort();
  };
  window.addEventListener("mousedown", onMouse, options);
  window.addEventListener("click", onMouse, options);
  window.addEventListener("keydown", onKey, options);
  window.addEventListener("input", () => done.abort(), options);
}
