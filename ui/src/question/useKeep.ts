// The ticks under a form. Like the draft, the host holds them, so they outlast Later and a reload.

import { useEffect, useState } from "react";
import { watchNews } from "../api/desktop";
import { rpc } from "../api/host";
import { hostState } from "../api/store";
import type { Keep, QuestionView } from "../api/types";

/** The host does not echo a change, so a question's own copy goes stale. */
const chosen = new Map<number, Keep>();

watchNews((news) => {
  if (news.type === "elsewhere" && news.request.type === "setKeep") chosen.set(news.request.id, news.request.keep);
});

/** The choices, without any that the question no longer offers. */
export function useKeep({ id, memory, keep }: QuestionView): [Keep, (keep: Keep) => void] {
  const [{ remember, standing }, setKeep] = useState<Keep>(chosen.get(id) ?? keep);
  useEffect(() => watchNews(() => setKeep((old) => chosen.get(id) ?? old)), [id]);

  function choose(keep: Keep): void {
    const waiting = new Set(hostState().questions.map((question) => question.id));
    for (const other of chosen.keys()) if (!waiting.has(other)) chosen.delete(other);
    chosen.set(id, keep);
    setKeep(keep);
    // It fails only for a question that has just ended.
    rpc({ type: "setKeep", id, keep }).catch(() => {});
  }

  return [{ remember: remember && memory?.canRemember === true, standing: memory?.canStand ? standing : null }, choose];
}
