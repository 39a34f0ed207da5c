// Gives a question's form what memory has for it. Once the form has been shown, the host adds nothing to that.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { rpc } from "../api/host";
import type { QuestionView } from "../api/types";
import type { FormState } from "../form/FormState";
import { Recalled } from "../form/Recalled";

export function useRecall(state: FormState, { id, memory, client }: QuestionView): void {
  const clientName = client?.name;
  // Any news of a question brings a new copy of the same values.
  const values = useMemo(() => JSON.stringify([memory?.known, memory?.offers]), [memory]);
  // Before the first paint, and while nothing watches the state.
  useState(() => state.recall(new Recalled(memory, clientName)));
  const taken = useRef(values);

  useLayoutEffect(() => {
    if (values === taken.current) return;
    taken.current = values;
    state.recall(new Recalled(memory, clientName));
  }, [state, memory, values, clientName]);

  const isFirstShowing = memory?.canRemember === true && !memory.shown;
  useEffect(() => {
    // It fails only for a question that has just ended.
    if (isFirstShowing) rpc({ type: "recall", id }).catch(() => {});
  }, [id, isFirstShowing]);
}
