// The answers that no Enter may give, since it may have been meant for something else.

import type { Field, QuestionView } from "../api/types";

/** As in Yes, No and Cancel, in any language. */
const MOST_CONFIRMING_OPTIONS = 3;

/** The answer in the form may have arrived already, so sending it could run the tool twice. */
export function mayRunTwice({ returned }: QuestionView): boolean {
  return returned?.type === "unsure" || (returned?.type === "restored" && returned.mayHaveArrived);
}

/** What the button that accepts is called. */
export function acceptLabel({ returned }: QuestionView, usual: string): string {
  return returned?.type === "unsure" && returned.action === "accept" ? "Send again" : usual;
}

/** Whether the form, by its shape, asks for nothing but a yes. */
export function onlyConfirms(fields: Field[]): boolean {
  const control = fields[0]?.control;
  if (!control) return true;
  const isShortChoice = control.type === "choice" && control.options.length <= MOST_CONFIRMING_OPTIONS;
  return fields.length === 1 && (control.type === "boolean" || isShortChoice);
}
