// In a review, each field starts with what a model proposed. These say what has become of that.

import { createContext } from "react";
import type { Control, Field, Input } from "../api/types";
import { hasChips } from "./controls/ChoiceControl";
import { emptyInput } from "./controls/control";
import { typedIn } from "./controls/describe";
import { isNested, isUnset } from "./controls/inputs";

/** Each field with an old text and the one with its new text, inside a review. Elsewhere it is null. */
export const ProposalContext = createContext<Map<Field, Field> | null>(null);

/** What a control shows of its input. */
function essence(control: Control, input: Input): unknown {
  const part = (held: Input): unknown => essence(control, held);
  switch (input.type) {
    case "null":
    case "unset":
      return { type: input.type };
    case "boolean":
      return input.value;
    case "choice":
      return hasChips(control) ? input.picked.toSorted((a, b) => a - b) : input.picked;
    case "list":
      return input.rows.map(part);
    case "object": {
      const given = input.members.filter((member) => !member.listed || !isUnset(member.input));
      return { members: given.map((member) => [member.key, part(member.input)]) };
    }
    case "shape":
      return [input.shape, part(input.input)];
    default:
      // Inside a nested value, the text 1 and the number 1 can stand in the same place.
      return isNested(control) ? [input.type, typedIn(input)] : typedIn(input);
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
