// In a review, each field starts with what a model proposed. These say what has become of that.

import { createContext } from "react";
import type { Control, Field, Input } from "../api/types";
import { hasChips } from "./controls/ChoiceControl";
import { emptyInput, numberAsShown } from "./controls/control";

/** True inside a review. */
export const ProposalContext = createContext(false);

/** What a control shows of its input. */
function essence(control: Control, input: Input): unknown {
  switch (input.type) {
    case "text":
      return input.text;
    case "number":
      return numberAsShown(input);
    case "boolean":
      return input.value;
    case "choice":
      return hasChips(control) ? input.picked.toSorted((a, b) => a - b) : input.picked;
    case "search":
      return input.text;
    case "list":
      return input.rows.map((row) => essence(control, row));
    case "date":
      return [input.date.year, input.date.month, input.date.day].filter(Boolean).join("-");
    case "dateTime": {
      const time = [input.hour, input.minute, input.second].filter(Boolean).join(":");
      return `${essence(control, { type: "date", date: input.date })} ${time}`.trim();
    }
  }
}

export function proposedInput(field: Field): Input {
  return field.initial ?? emptyInput(field.control);
}

/** Text that was changed and then typed back is no edit, so it passes exactly as it came. */
export function isEdit(field: Field, input: Input | undefined): boolean {
  const shown = (held: Input): string => JSON.stringify(essence(field.control, held));
  return input !== undefined && shown(input) !== shown(proposedInput(field));
}

/** Quotes an item that could pass for two, or for none. */
function joined(items: string[]): string {
  return items.map((item) => (item === "" || item.includes(",") ? `"${item}"` : item)).join(", ");
}

/** An input in words. A secret is masked. */
export function describeInput(control: Control, input: Input): string {
  if (control.type === "secret") return "••••••";
  if (input.type === "boolean") return input.value ? "yes" : "no";
  if (input.type === "list" && control.type === "list") {
    return joined(input.rows.map((row) => describeInput(control.item, row)));
  }
  if (input.type === "choice" && "options" in control) {
    const labels = input.picked.map((index) => control.options[index]?.label ?? "");
    return control.type === "choice" ? labels.join("") : joined(labels);
  }
  const text = String(essence(control, input));
  return control.type === "json" ? text.replace(/\n\s*/g, " ") : text;
}
