// Focus that enters and leaves a control.

import { focusAfterText } from "../../components/fields";

let pressed = false;
let afterRelease: Array<() => void> = [];

function release(): void {
  pressed = false;
  for (const action of afterRelease) setTimeout(action);
  afterRelease = [];
}

window.addEventListener("pointerdown", (event) => (pressed = event.button === 0), true);
window.addEventListener("pointerup", release, true);
window.addEventListener("pointercancel", release, true);

/** Waits for a click in progress to land, since a new line of text would move its target from under the pointer. */
export function afterClick(action: () => void): void {
  if (pressed) afterRelease.push(action);
  else action();
}

/** Focuses the first thing to type in or press inside `container`. Of radio buttons, that is the picked one. */
export function focusControl(container: Element | null | undefined): void {
  const find = (selector: string): HTMLElement | null | undefined => container?.querySelector<HTMLElement>(selector);
  const first = find("input, textarea") ?? find("select, button");
  const picked = first?.closest("[role=radiogroup]")?.querySelector<HTMLElement>(":checked");
  focusAfterText(picked ?? first);
}
