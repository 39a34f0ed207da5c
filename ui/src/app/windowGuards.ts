// Turns off the habits of a browser that make no sense in an app's window.

import { isField, takesText } from "../components/fields";

export function installWindowGuards(): void {
  // The menu stays where it offers Copy and Paste. Elsewhere it offers Back and Reload.
  window.addEventListener("contextmenu", (event) => {
    const selection = getSelection();
    const onSelection = event.target instanceof Node && selection?.containsNode(event.target, true);
    if (!isField(event.target) && !(onSelection && !selection?.isCollapsed)) event.preventDefault();
  });

  // A dropped file or link would replace the page.
  for (const type of ["dragover", "drop"] as const) {
    window.addEventListener(type, (event) => {
      if (!isField(event.target) || event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
  }

  // A field that is made with text in it starts with its caret at the front, where typing would garble a draft.
  // One that shows only a part of a long text has no end to go to.
  const entered = new WeakSet<Element>();
  window.addEventListener(
    "focusin",
    ({ target }) => {
      if (!takesText(target) || entered.has(target)) return;
      entered.add(target);
      const end = target.value.length;
      if (end > 0 && target.selectionEnd === 0 && !target.closest("[data-split]")) target.setSelectionRange(end, end);
    },
    { capture: true },
  );

  // A held Enter would run a tool many times, or run on into the next step.
  window.addEventListener(
    "keydown",
    (event) => {
      const typesNewline = event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
      if (event.key !== "Enter" || !event.repeat || typesNewline) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
