// What kind of field an event is for.

export function isField(target: EventTarget | null): target is HTMLInputElement | HTMLTextAreaElement {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

export function takesText(target: EventTarget | null): target is HTMLInputElement | HTMLTextAreaElement {
  return isField(target) && target.type !== "checkbox" && target.type !== "radio";
}

/** A field that is made with text in it starts with its caret at the front, where typing would garble a draft. */
export function focusAfterText(element: HTMLElement | null | undefined): void {
  const isFresh = element && takesText(element) && element.selectionEnd === 0 && element !== document.activeElement;
  element?.focus({ preventScroll: true });
  // One that shows only a part of a long text has no end to go to.
  if (isFresh && element.value && !element.closest("[data-split]")) {
    element.setSelectionRange(element.value.length, element.value.length);
  }
}
