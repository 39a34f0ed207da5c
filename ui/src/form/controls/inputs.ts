// What a control starts with, and what its input amounts to.

import type { Control, Field, Input, Member } from "../../api/types";

export const UNSET: Input = { type: "unset" };

export function isNested({ type }: Control): boolean {
  return type === "object" || type === "nestedList" || type === "shapes" || type === "any";
}

/** What a new item of a list or a map starts with. The host's `Control::new_input` gives the same. */
export function newInput(control: Control): Input {
  switch (control.type) {
    case "object":
      return { type: "object", members: startingMembers(control.fields) };
    case "list":
    case "nestedList":
      return { type: "list", rows: [] };
    case "multiChoice":
      return { type: "choice", picked: [] };
    case "choice":
      return control.options.length === 1 ? { type: "choice", picked: [0] } : UNSET;
    case "boolean":
      return { type: "boolean", value: false };
    default:
      return UNSET;
  }
}

export function startingMembers(fields: Field[]): Member[] {
  return fields.flatMap(({ name, initial }) => (initial ? [listedMember(name, initial)] : []));
}

export function listedMember(key: string, input: Input): Member {
  return { key, listed: true, masked: false, input };
}

export function isUnset(input: Input | undefined): boolean {
  return input === undefined || input.type === "unset";
}

/** Whether nothing was entered. Inside an object, an empty text, list or object is still sent. */
export function isEmpty(input: Input): boolean {
  switch (input.type) {
    case "unset":
      return true;
    case "text":
    case "number":
      return input.text === "";
    case "boolean":
      return input.value === null;
    case "choice":
      return input.picked.length === 0;
    case "list":
      return input.rows.length === 0;
    case "object":
      return input.members.every((member) => member.listed && isUnset(member.input));
    default:
      return false;
  }
}

/** An optional value that the person empties is left out, unless a default would then apply in its place. */
export function afterEdit({ required, control }: Field, input: Input, hasDefault: boolean): Input {
  if (required || hasDefault || !isEmpty(input)) return input;
  const hasPickedType = control.type === "any" && input.type !== "text";
  return hasPickedType || startsFilled(control) ? input : UNSET;
}

/** Whether it shows values before anything is entered. */
export function startsFilled(control: Control): boolean {
  return control.type === "object" && control.fields.some((field) => field.initial);
}

/** The text, if the input is JSON in place of the control. A script may give that as plain text. */
export function jsonIn(control: Control, input: Input | undefined): string | undefined {
  const standsIn = input?.type === "json" || (input?.type === "text" && isNested(control) && control.type !== "any");
  return standsIn ? input.text : undefined;
}

export function holdsSecret(control: Control): boolean {
  switch (control.type) {
    case "list":
    case "nestedList":
      return holdsSecret(control.item);
    case "object":
      return holdsSecret(control.other) || control.fields.some((field) => holdsSecret(field.control));
    case "shapes":
      return control.shapes.some((shape) => holdsSecret(shape.control));
    default:
      return control.type === "secret";
  }
}

export function hasMaskedMember(input: Input | undefined): boolean {
  if (input?.type === "list") return input.rows.some(hasMaskedMember);
  if (input?.type === "shape") return hasMaskedMember(input.input);
  if (input?.type !== "object") return false;
  return input.members.some((member) => (member.masked && !isUnset(member.input)) || hasMaskedMember(member.input));
}
