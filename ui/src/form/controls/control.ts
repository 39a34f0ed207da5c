// What every control is given, whether it is a field or a row of a list.

import type { AriaAttributes } from "react";
import type { Control, Input } from "../../api/types";
import { decimalSeparator } from "./locale";

export interface ControlProps<Type extends Control["type"] = Control["type"]> {
  control: Extract<Control, { type: Type }>;
  input: Input | undefined;
  onChange: (input: Input) => void;
  /** For the element that a click on the label focuses. */
  id: string;
  label: string;
  describedBy: string | undefined;
  invalid: boolean;
  required: boolean;
}

export function ariaOf({ label, describedBy, invalid, required }: Omit<ControlProps, "control">): AriaAttributes {
  return {
    "aria-label": label,
    "aria-describedby": describedBy,
    "aria-invalid": invalid || undefined,
    "aria-required": required || undefined,
  };
}

/** What is typed goes to the server as it is, and to no spelling or autofill service. */
export const AS_TYPED = { autoComplete: "off", autoCorrect: "off", autoCapitalize: "off", spellCheck: false } as const;

export function emptyInput(control: Control): Input {
  switch (control.type) {
    case "number":
      return { type: "number", text: "", decimal: "." };
    case "boolean":
      return { type: "boolean", value: null };
    case "choice":
    case "multiChoice":
      return { type: "choice", picked: [] };
    case "list":
      return { type: "list", rows: [] };
    case "object":
    case "nestedList":
    case "shapes":
    case "any":
      return { type: "unset" };
    default:
      return { type: "text", text: "" };
  }
}

export function numberAsShown({ text, decimal }: Extract<Input, { type: "number" }>): string {
  return text.replace(decimal, decimalSeparator());
}

/** The host writes numbers with a point, which in German groups thousands. */
export function inLocale(control: Control, words: string): string {
  if (control.type === "list") return inLocale(control.item, words);
  return control.type === "number" ? words.replace(/(\d)\.(?=\d)/g, `$1${decimalSeparator()}`) : words;
}

export function pickedIn(input: Input | undefined): number[] {
  return input && "picked" in input ? input.picked : [];
}
