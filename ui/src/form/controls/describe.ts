// An input in words. A secret is masked.

import type { Control, Input, Member } from "../../api/types";
import { numberAsShown } from "./control";
import { holdsSecret, isUnset, jsonIn } from "./inputs";
import { asShown } from "./lineBreaks";

const MASK = "••••••";

/** The parts of a nested value, each with its label. A row has none. */
interface Group {
  brackets: string;
  parts: Array<{ label?: string; control: Control; input: Input }>;
}

function partFor(control: Control, { key, listed, masked, input }: Member): Group["parts"][number] {
  if (masked) return { label: key, control: { type: "secret" }, input };
  if (control.type !== "object") return { label: key, control, input };
  const field = listed ? control.fields.find(({ name }) => name === key) : undefined;
  return { label: field?.label ?? key, control: field?.control ?? control.other, input };
}

function groupIn(control: Control, input: Input): Group | undefined {
  if (control.type === "secret") return undefined;
  if (input.type === "object") {
    const given = input.members.filter((member) => !isUnset(member.input) || (!member.listed && member.key !== ""));
    return { brackets: "{}", parts: given.map((member) => partFor(control, member)) };
  }
  if (input.type !== "list") return undefined;
  const item = "item" in control ? control.item : control;
  return { brackets: "[]", parts: input.rows.map((row) => ({ control: item, input: row })) };
}

function withinShape(control: Control, input: Input): [Control, Input] {
  if (control.type !== "shapes" || input.type !== "shape") return [control, input];
  const shape = control.shapes[input.shape];
  return shape ? withinShape(shape.control, input.input) : [control, input];
}

/** Quotes an item that could pass for two, or for none. */
function joined(items: string[]): string {
  return items.map((item) => (item === "" || item.includes(",") ? `"${item}"` : item)).join(", ");
}

/** What was typed into a text, a number or a date. */
export function typedIn(input: Input): string {
  switch (input.type) {
    case "number":
      return numberAsShown(input);
    case "date":
      return [input.date.year, input.date.month, input.date.day].filter(Boolean).join("-");
    case "dateTime": {
      const time = [input.hour, input.minute, input.second].filter(Boolean).join(":");
      return `${typedIn({ type: "date", date: input.date })} ${time}`.trim();
    }
    default:
      return "text" in input ? input.text : "";
  }
}

export function describeInput(outer: Control, held: Input): string {
  const [control, input] = withinShape(outer, held);
  const isJson = control.type === "json" || jsonIn(control, input) !== undefined;
  if (input.type === "null") return "null";
  if (control.type === "secret" || (isJson && holdsSecret(control))) return MASK;
  if (input.type === "boolean") return input.value ? "yes" : "no";
  if (input.type === "choice" && "options" in control) {
    const labels = input.picked.map((index) => control.options[index]?.label ?? "");
    return control.type === "choice" ? labels.join("") : joined(labels);
  }
  const group = groupIn(control, input);
  if (!group) return isJson ? typedIn(input).replace(/\n\s*/g, " ") : typedIn(input);
  const parts = group.parts.map(({ label, control, input }) => {
    const words = describeInput(control, input);
    return label === undefined ? words : `${label}: ${words || "(empty)"}`;
  });
  return control.type === "list" ? joined(parts) : `${group.brackets[0]}${parts.join("; ")}${group.brackets[1]}`;
}

/** A line for each value and for each line of a text, indented by depth, so that two inputs can be compared. */
export function outlineInput(outer: Control, held: Input): string[] {
  const [control, input] = withinShape(outer, held);
  const group = groupIn(control, input);
  if (!group?.parts.length) return asShown(describeInput(control, input)).split("\n");
  return group.parts.flatMap(({ label, control, input }) => {
    const lines = outlineInput(control, input);
    if (label === undefined) return lines.map((line, at) => (at === 0 ? `• ${line}` : `  ${line}`));
    const isOneValue = lines.length === 1 && !groupIn(...withinShape(control, input))?.parts.length;
    return isOneValue ? [`${label}: ${lines[0] || "(empty)"}`] : [`${label}:`, ...lines.map((line) => `  ${line}`)];
  });
}
