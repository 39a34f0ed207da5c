// Knows whether a question would interrupt: the person is typing somewhere, or reading a confirmation.

import { create } from "zustand";
import { takesText } from "../components/fields";
import { hasCommandKey, isComposing } from "../components/keys";

/** Longer than a pause between words. */
const IDLE_MS = 2000;

let typing = false;
let composing = false;
let idleTimer: number | undefined;
const useBusy = create(() => ({ typing, confirming: false }));

function setTyping(now: boolean): void {
  clearTimeout(idleTimer);
  if (now) idleTimer = window.setTimeout(() => setTyping(composing), IDLE_MS);
  if (typing === now) return;
  typing = now;
  // Not during the event: a redraw before its own handlers ran would pull the page from under it.
  setTimeout(() => useBusy.setState({ typing }));
}

function onKeyDown(event: KeyboardEvent): void {
  composing = event.isComposing;
  const writesLine =
    (event.target instanceof HTMLTextAreaElement && event.target.enterKeyHint !== "send") || event.shiftKey;
  if (isComposing(event)) setTyping(true);
  else if (event.key === "Escape") setTyping(false);
  else if (event.key === "Enter") setTyping(writesLine && !hasCommandKey(event));
  // Keys go on arriving for a moment after the field that they were meant for has gone.
  else if (takesText(event.target) || (typing && event.key.length === 1)) setTyping(true);
}

window.addEventListener("keydown", onKeyDown, true);
window.addEventListener("input", (event) => takesText(event.target) && setTyping(true), true);
window.addEventListener("click", (event) => !takesText(event.target) && setTyping(false), true);
for (const type of ["compositionend", "focusout"]) window.addEventListener(type, () => (composing = false), true);

// Confirmations are portals at the top of the body.
new MutationObserver(() => {
  useBusy.setState({ confirming: document.querySelector('[role="alertdialog"]') !== null });
}).observe(document.body, { childList: true });

export function isTyping(): boolean {
  return typing;
}

export function useIsBusy(): boolean {
  // The store hears of a key a moment late, and a question may arrive in between.
  return useBusy(({ confirming }) => isTyping() || confirming);
}
