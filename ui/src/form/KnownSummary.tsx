// The remembered values that stand in for their fields.

import { memo, type ReactElement } from "react";
import type { FormState } from "./FormState";
import { REMEMBERED, textOf } from "./Recalled";
import { Summary } from "./Summary";

interface KnownSummaryProps {
  state: FormState;
  folded: ReadonlySet<number>;
}

export const KnownSummary = memo(function KnownSummary({ state, folded }: KnownSummaryProps): ReactElement {
  const items = [...state.recalled.known.values()]
    .filter(({ field }) => folded.has(field))
    .map(({ field, input, text }) => ({
      key: String(field),
      label: state.fields[field]?.label ?? "",
      value: textOf(input, text),
    }));
  return (
    <Summary
      name="Known answers"
      groups={[{ title: REMEMBERED, items }]}
      changeLabel="Change the known answers"
      onChange={() => state.unfold()}
    />
  );
});
