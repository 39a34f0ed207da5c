// What kind of field an event is for.

export function isField(target: EventTarget | null): target is HTMLInputElement | HTMLTextAreaElement {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

export function takesText(target: EventTarget | null): target is HTMLInputElement | HTMLTextAreaElement {
  return isField(target) && target.type !== "checkbox" && target.type !== "radio";
}
