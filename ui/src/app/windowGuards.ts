// Turns off the habits of a browser that make no sense in an app's window.

import { isField } from "../components/fields";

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
