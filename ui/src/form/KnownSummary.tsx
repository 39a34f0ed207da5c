// The known values that stand in for their fields, under the name of each source.

import { memo, type ReactElement } from "react";
import type { KnownSource } from "../api/types";
import type { FormState } from "./FormState";
import { Summary, type SummaryGroup } from "./Summary";

const SOURCES: KnownSource[] = ["arguments", "clientArguments", "earlier", "kept"];

interface KnownSummaryProps {
  state: FormState;
  folded: ReadonlySet<number>;
}

export const KnownSummary = memo(function KnownSummary({ state, folded }: KnownSummaryProps): ReactElement {
  const { recalled, fields } = state;
  const groups = SOURCES.flatMap((source): SummaryGroup[] => {
    const known = [...recalled.known.values()].filter((one) => one.source === source && folded.has(one.field));
    if (known.length === 0) return [];
    const items = known.map(({ field, text }) => ({
      key: String(field),
      label: fields[field]?.label ?? "",
      value: text,
    }));
    const name = recalled.nameOf(source);
    return [{ title: name.charAt(0).toUpperCase() + name.slice(1), items }];
  });
  return (
    <Summary
      name="Known answers"
      groups={groups}
      changeLabel="Change the known answers"
      onChange={() => state.unfold()}
    />
  );
});
