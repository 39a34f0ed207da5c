// The known values that stand in for their fields, under the name of each source.

import { memo, type ReactElement, useState } from "react";
import type { KnownSource } from "../api/types";
import type { FormState } from "./FormState";
import { Summary, type SummaryGroup } from "./Summary";

const SOURCES: KnownSource[] = ["arguments", "clientArguments", "earlier", "kept"];
/** From each source. A few lines, so that the fields that need an answer stay in view. */
const LISTED_AT_FIRST = 8;

interface KnownSummaryProps {
  state: FormState;
  folded: ReadonlySet<number>;
}

export const KnownSummary = memo(function KnownSummary({ state, folded }: KnownSummaryProps): ReactElement {
  const [listsAll, setListsAll] = useState(false);
  const { recalled, fields } = state;
  const groups = SOURCES.flatMap((source): SummaryGroup[] => {
    const known = [...recalled.known.values()].filter((one) => one.source === source && folded.has(one.field));
    if (known.length === 0) return [];
    const items = (listsAll ? known : known.slice(0, LISTED_AT_FIRST)).map(({ field, text }) => ({
      key: String(field),
      label: fields[field]?.label ?? "",
      value: text,
    }));
    const more = known.length > LISTED_AT_FIRST && (
      <button type="button" className="text-button" aria-expanded={listsAll} onClick={() => setListsAll(!listsAll)}>
        {listsAll ? "Show fewer" : `Show ${(known.length - items.length).toLocaleString()} more`}
      </button>
    );
    const name = recalled.nameOf(source);
    return [{ title: name.charAt(0).toUpperCase() + name.slice(1), items, more }];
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
