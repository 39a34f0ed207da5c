// Asks what other agents know about a form's fields, once the form is on screen.

import { useEffect, useMemo, useState } from "react";
import { onReply } from "../api/host";
import { askSharedMemory } from "../api/sharedMemory";
import type { FieldQuotes, QuestionView, Recollection } from "../api/types";

const NONE: FieldQuotes[] = [];

export function useQuotes({ id, quoted }: QuestionView): ReadonlyMap<number, Recollection[]> | null {
  const [arrived, setArrived] = useState({ id, all: NONE });
  const isQuoted = quoted.length > 0;
  useEffect(() => {
    if (!isQuoted) return undefined;
    let ignoreReply = (): void => {};
    function ask(): void {
      ignoreReply = onReply(askSharedMemory({ type: "quotes", id }), (all) => {
        if (all.length > 0) setArrived({ id, all });
      });
    }
    // By the second frame the form is painted. A hidden window has no frames, so it sends nothing.
    let frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(ask);
    });
    return () => {
      cancelAnimationFrame(frame);
      ignoreReply();
    };
  }, [id, isQuoted]);

  const all = arrived.id === id ? arrived.all : NONE;
  // biome-ignore lint/correctness/useExhaustiveDependencies: any news of a question brings a new copy of the same list
  return useMemo(() => {
    const quotesOf = (field: number): Recollection[] => all.find((found) => found.field === field)?.quotes ?? [];
    return isQuoted ? new Map(quoted.map((field) => [field, quotesOf(field)])) : null;
  }, [id, all]);
}
