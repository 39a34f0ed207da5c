// The keys that work on every screen.

import { shortcutKey } from "../components/keys";
import { navigate, SCREEN_KEYS, SCREENS } from "../navigation/place";

export function installShortcuts(): void {
  window.addEventListener(
    "keydown",
    (event) => {
      const key = shortcutKey(event);
      if (key === null || document.querySelector('[role="dialog"]:not([data-docked]), [role="alertdialog"]')) return;
      const screen = SCREENS.find((name) => SCREEN_KEYS[name] === key);
      if (screen) navigate({ screen }, screen === "activity" ? "activity" : null);
      else if (key === "k") navigate({ screen: "tools" }, "search");
      else return;
      event.preventDefault();
    },
    { capture: true },
  );
}
