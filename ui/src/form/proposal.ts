// In a review, each field starts with what a model proposed. These say what has become of that.

import { createContext } from "react";
import type { Control, Field, Input } from "../api/types";
import { emptyInput } from "./controls/control";

/** True inside a review. */
export const ProposalContext = createContext(false);

/** What a control holds, whatever the order of its keys or the locale's decimal sign. */
function essence(input: Input): unknown {
  switch (input.type) {
    case "text":
      return input.text;
    case "number":
      return input.text.replace(input.decimal, ".");
    case "boolean":
      return input.value;
    case "choice":
      return input.picked.toSorted((a, b) => a - b);
    case "list":
      return input.rows.map(essence);
    case "date":
      return [input.date.year, input.date.month, input.date.day].filter(Boolean).join("-");
    case "dateTime": {
      const time = [input.hour, input.minute, input.second].filter(Boolean).join(":");
      return `${essence({ type: "date", date: input.date })} ${time}`.trim();
    }
  }
}

export function proposedInput(field: Field): Input {
  return field.initial ?? emptyInput(field.control);
}

/** Text that was changed and then typed back is no edit, so it passes exactly as it came. */
export function isEdit(field: Field, input: Input | undefined): boolean {
  return input !== undefined && JSON.stringify(essence(input)) !== JSON.stringify(essence(proposedInput(field)));
}

/** An input in words. A secret is masked. */
export function describeInput(control: Control, input: Input): string {
  if (control.type === "secret") return "••••••";
  if (input.type === "boolean") return input.value ? "yes" : "no";
  if (input.type === "list" && control.type === "list") {
    return input.rows.map((row) => describeInput(control.item, row)).join(", ");
  }
  if (input.type === "choice" && "options" in control) {
    return input.picked.map((index) => control.options[index]?.label).join(", ");
  }
  const text = String(essence(input));
  return control.type === "json" ? text.replace(/\n\s*/g, " ") : text;
}
