// The keys that work on every screen.

import { navigate, SCREENS, type Screen } from "./navigation";

const IS_MAC = navigator.userAgent.includes("Macintosh");

export const SCREEN_KEYS: Record<Screen, string> = { questions: "1", tools: "2", activity: "3", settings: "4" };

/** How to write a shortcut for this system, such as "Ctrl K". */
export function shortcutLabel(key: string): string {
  return `${IS_MAC ? "⌘" : "Ctrl"} ${key}`;
}

/** The same for `aria-keyshortcuts`. */
export function shortcutName(key: string): string {
  return `${IS_MAC ? "Meta" : "Control"}+${key}`;
}

/** The letter or digit of a key. Layouts that put something else there (AZERTY, Cyrillic) go by its position. */
function keyOf(event: KeyboardEvent): string {
  return (/^[a-z0-9]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
}

export function installShortcuts(): void {
  window.addEventListener(
    "keydown",
    (event) => {
      if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey) return;
      if (document.querySelector('[role="dialog"], [role="alertdialog"]')) return;
      const key = keyOf(event);
      const screen = SCREENS.find((name) => SCREEN_KEYS[name] === key);
      if (screen) navigate({ screen }, screen === "activity" ? "activity" : null);
      else if (key === "k") navigate({ screen: "tools" }, "search");
      else return;
      event.preventDefault();
    },
    { capture: true },
  );
}
