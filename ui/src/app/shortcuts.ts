// The keys that work on every screen.

import { shortcutKey } from "../components/keys";
import { navigate, SCREENS, type Screen } from "./navigation";

export const SCREEN_KEYS: Record<Screen, string> = { questions: "1", tools: "2", activity: "3", settings: "4" };

export function installShortcuts(): void {
  window.addEventListener(
    "keydown",
    (event) => {
      const key = shortcutKey(event);
      if (key === null || document.querySelector('[role="dialog"], [role="alertdialog"]')) return;
      const screen = SCREENS.find((name) => SCREEN_KEYS[name] === key);
      if (screen) navigate({ screen }, screen === "activity" ? "activity" : null);
      else if (key === "k") navigate({ screen: "tools" }, "search");
      else return;
      event.preventDefault();
    },
    { capture: true },
  );
}
