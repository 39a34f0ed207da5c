// The values that Remember will keep, so that nothing reaches the disk unseen. The host decides which they are.

import { type ReactElement, useCallback, useEffect, useRef } from "react";
import { useStore } from "zustand";
import { rpc } from "../api/host";
import type { ValueToKeep } from "../api/types";
import { useLatest } from "../components/useLatest";
import type { FormState } from "../form/FormState";
import { textOf } from "../form/Recalled";
import { type SummaryGroup, SummaryGroups } from "../form/Summary";

const GROUPS: Array<[string, (value: ValueToKeep) => boolean]> = [
  ["Filled in next time", ({ fills }) => fills],
  ["Offered next time", ({ text, fills }) => text !== null && !fills],
  ["Not shared", ({ stays }) => stays],
  ["Never kept", ({ text }) => text === null],
];

interface ValuesToKeepProps {
  id: string;
  question: number;
  state: FormState;
}

export function ValuesToKeep({ id, question, state }: ValuesToKeepProps): ReactElement {
  const edits = useStore(state.editCount);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each edit asks again
  const read = useCallback(
    () => rpc({ type: "valuesToKeep", id: question, draft: state.draft() }),
    [question, state, edits],
  );
  const { value: values, failure } = useLatest(read);

  // Below a long form the list would open out of view. It stays put for a tick that was made before Later.
  const list = useRef<HTMLDivElement>(null);
  const hasValues = values !== null;
  useEffect(() => {
    const isJustTicked = list.current?.parentElement?.contains(document.activeElement);
    if (hasValues && isJustTicked) list.current?.scrollIntoView({ block: "nearest" });
  }, [hasValues]);

  const groups = GROUPS.map(
    ([title, includes]): SummaryGroup => ({
      title,
      items: (values ?? []).filter(includes).map(({ field, text }) => ({
        key: String(field),
        label: state.fields[field]?.label ?? "",
        value: text === null ? undefined : textOf(state.view(field).input, text),
      })),
    }),
  ).filter(({ items }) => items.length > 0);

  return (
    // biome-ignore lint/a11y/useSemanticElements: it holds no control of the form
    <div ref={list} id={id} className="summary keep-values" role="group" aria-label="Values to keep">
      {failure === null && groups.length > 0 ? (
        <SummaryGroups groups={groups} />
      ) : (
        <p className="muted">{failure ?? (values ? "There is nothing to keep yet." : "\u00a0")}</p>
      )}
    </div>
  );
}
