// The arguments of a review that are folded away. Each one that would be sent is named with its value.

import type { ReactElement } from "react";
import type { Field } from "../api/types";
import { describeInput } from "../form/controls/describe";
import { Summary, type SummaryGroup } from "../form/Summary";

/** A longer value cannot be read in a summary, so its field is never folded away. */
const LONGEST_VALUE = 240;

function sentValue({ control, initial, serverDefault }: Field): string | undefined {
  const input = initial ?? serverDefault;
  return input && describeInput(control, input);
}

export function fitsSummary(field: Field): boolean {
  // The summary names a server's default itself, but has no place for any other note.
  const hidesNote = field.note !== undefined && (field.initial !== undefined || field.serverDefault === undefined);
  return !hidesNote && (sentValue(field)?.length ?? 0) <= LONGEST_VALUE;
}

function groupOf(title: string, fields: Field[]): SummaryGroup {
  return { title, items: fields.map((field) => ({ key: field.name, label: field.label, value: sentValue(field) })) };
}

export function AlsoSent({ fields, onChange }: { fields: Field[]; onChange: () => void }): ReactElement {
  const sent = fields.filter((field) => field.initial);
  const defaulted = fields.filter((field) => !field.initial && field.serverDefault);
  const valued = [groupOf("Also sent", sent), groupOf("The server’s defaults", defaulted)];
  const groups =
    sent.length + defaulted.length > 0 ? valued.filter(({ items }) => items.length > 0) : [groupOf("Not sent", fields)];
  return (
    <Summary name="Other arguments" groups={groups} changeLabel="Change the other arguments" onChange={onChange} />
  );
}
