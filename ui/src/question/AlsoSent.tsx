// The arguments of a review that are folded away. Each one that would be sent is named with its value.

import type { ReactElement } from "react";
import type { Field } from "../api/types";
import { describeInput } from "../form/proposal";
import { Summary } from "../form/Summary";

/** A longer value cannot be read in a summary, so its field is never folded away. */
const LONGEST_VALUE = 240;

function sentValue({ control, initial }: Field): string | undefined {
  return initial && describeInput(control, initial);
}

export function fitsSummary(field: Field): boolean {
  return (sentValue(field)?.length ?? 0) <= LONGEST_VALUE;
}

export function AlsoSent({ fields, onChange }: { fields: Field[]; onChange: () => void }): ReactElement {
  const sent = fields.filter((field) => field.initial);
  const items = (sent.length > 0 ? sent : fields).map((field) => ({
    key: field.name,
    label: field.label,
    value: sentValue(field),
  }));
  const groups = [{ title: sent.length > 0 ? "Also sent" : "Not sent", items }];
  return (
    <Summary name="Other arguments" groups={groups} changeLabel="Change the other arguments" onChange={onChange} />
  );
}
