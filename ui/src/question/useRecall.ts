// Keeps a question's form in step with memory, until the person starts on it.

import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { rpc } from "../api/host";
import { hostState } from "../api/store";
import type { QuestionView, Recall } from "../api/types";
import type { FormState } from "../form/FormState";
import { Recalled } from "../form/Recalled";

/** A question that is older than this when it opens has been waiting. */
const FRESH_MS = 1000;

/** Has the host look again, if memory can have changed since the question was asked. */
export function useFreshMemory({ id, askedAt }: QuestionView): void {
  useEffect(() => {
    const lastEnd = hostState().ended.at(-1)?.endedAt ?? 0;
    // It fails only for a question that has just ended.
    if (lastEnd >= askedAt || Date.now() - askedAt > FRESH_MS) rpc({ type: "recall", id }).catch(() => {});
  }, [id, askedAt]);
}

function knownText(memory: Recall | null): string {
  return JSON.stringify(memory?.known ?? []);
}

/** Fills `state` from memory. The number counts up each time that the known values change in view. */
export function useRecall(state: FormState, { memory, client }: QuestionView): number {
  const clientName = client?.name;
  // Before the first paint, and while nothing watches the state.
  const [editsAtOpening] = useState(() => {
    state.recall(new Recalled(memory, clientName));
    return state.editCount;
  });
  const taken = useRef(memory);
  const [revision, setRevision] = useState(0);

  useLayoutEffect(() => {
    if (memory === taken.current || state.editCount > editsAtOpening) return;
    if (knownText(memory) !== knownText(taken.current)) setRevision((count) => count + 1);
    taken.current = memory;
    state.recall(new Recalled(memory, clientName));
  }, [state, memory, clientName, editsAtOpening]);

  return revision;
}
