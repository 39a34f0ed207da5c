// A tool's page stands beside Midcall's own fields, and a script can take the focus, and with it the rest of a sentence.

import { isField } from "../components/fields";

const TYPING_MS = 1500;

/** Hands the focus back if `frame` takes it while the person types elsewhere. Returns the function that stops this. */
export function keepTyping(frame: HTMLIFrameElement): () => void {
  const done = new AbortController();
  const options = { capture: true, signal: done.signal };
  let typing: { field: HTMLElement; at: number } | null = null;
  function noteKey({ key, target }: KeyboardEvent): void {
    typing = isField(target) && key !== "Tab" ? { field: target, at: performance.now() } : null;
  }
  function handBack(): void {
    if (document.activeElement === frame && typing && performance.now() - typing.at < TYPING_MS) typing.field.focus();
  }
  window.addEventListener("keydown", noteKey, options);
  // The pointer is on its way, so a click may follow.
  window.addEventListener("pointermove", () => (typing = null), options);
  window.addEventListener("blur", () => setTimeout(handBack), options);
  return () => done.abort();
}
