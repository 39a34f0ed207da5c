// Two things that WebKitGTK gets wrong about keys, put right before any other listener hears of them.

import { isField } from "../components/fields";
import { shortcutKey } from "../components/keys";

/** A key that is really held repeats sooner than this after the window gets the focus. */
const LONGEST_REPEAT_MS = 300;

/** A window that closes on a key never sees its release, and would take the next press of that key for a repeat. */
function forgetReleasedKey(): void {
  let focusedAt: number | null = null;
  window.addEventListener("focus", () => (focusedAt = performance.now()));
  function onKeyDown(event: KeyboardEvent): void {
    if (event.repeat && focusedAt !== null && performance.now() - focusedAt > LONGEST_REPEAT_MS) {
      Object.defineProperty(event, "repeat", { value: false });
    }
    focusedAt = null;
  }
  window.addEventListener("keydown", onKeyDown, { capture: true });
}

/** It has no keys for Undo and Redo. */
function bindUndo(): void {
  window.addEventListener("keydown", (event) => {
    const key = shortcutKey(event);
    if (event.defaultPrevented || !isField(event.target) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    document.execCommand(key === "y" || event.shiftKey ? "redo" : "undo");
  });
  // A page has one history, and its last step may be in a field that is out of sight or behind the dialog.
  window.addEventListener("beforeinput", (event) => {
    if (event.inputType.startsWith("history") && event.target !== document.activeElement) event.preventDefault();
  });
}

export function installMissingKeys(): void {
  forgetReleasedKey();
  bindUndo();
}
