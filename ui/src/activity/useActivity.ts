// Reads the history, and reads it again as it changes, without ever getting in the way of a question.

import { useEffect, useState } from "react";
import { asHostError, rpc, type ValueOf } from "../api/host";
import { hostState, watchHost } from "../api/store";
import type { HostError, Request } from "../api/types";
import { shownQuestionId, watchShownQuestion } from "../question/dialogState";

type Read = Extract<Request, { type: "listActivity" | "openActivity" }>;

interface Reading<R extends Read> {
  /** The last value that came. Until the next one does, it may belong to an earlier request. */
  last: { request: R; value: ValueOf<R["type"]> } | null;
  error: HostError | null;
}

/** After a read, the rest lasts this many times as long, so that a large history cannot keep the window busy. */
const REST_FACTOR = 3;
const MAX_REST_MS = 2000;

/** Every read waits for the one before it. */
let queue: Promise<void> = Promise.resolve();

function isInView(): boolean {
  return shownQuestionId() === null && !document.hidden;
}

/** `request` must keep its identity until it changes. */
export function useActivity<R extends Read>(request: R): Reading<R> & { retry: () => void } {
  const [reading, setReading] = useState<Reading<R>>({ last: null, error: null });
  const [attempt, setAttempt] = useState(0);

  // biome-ignore lint/correctness/useExhaustiveDependencies: each attempt reads again
  useEffect(() => {
    let wanted = true;
    let busy = false;
    let shownRevision: number | null = null;

    async function read(): Promise<void> {
      if (!wanted || !isInView()) return;
      const revision = hostState().activityRevision;
      const change = await rpc(request).then(
        (value) => ({ last: { request, value }, error: null }),
        (failure: unknown) => ({ error: asHostError(failure) }),
      );
      if (!wanted || !isInView()) return;
      shownRevision = revision;
      setReading((old) => ({ ...old, ...change }));
    }

    function readIfStale(): void {
      if (busy || !wanted || !isInView() || shownRevision === hostState().activityRevision) return;
      busy = true;
      queue = queue.then(async () => {
        const startedAt = performance.now();
        await read();
        setTimeout(wake, Math.min(MAX_REST_MS, REST_FACTOR * (performance.now() - startedAt)));
      });
    }

    function wake(): void {
      busy = false;
      readIfStale();
    }

    function readAgain(): void {
      shownRevision = null;
      readIfStale();
    }

    readIfStale();
    // Events that bring a question are drawn first, so that it is known to be in front.
    const afterDrawing = (): void => void setTimeout(readIfStale);
    const stops = [watchHost(afterDrawing), watchShownQuestion(afterDrawing)];
    document.addEventListener("visibilitychange", readIfStale);
    // The command line writes to the history without telling the window.
    window.addEventListener("focus", readAgain);
    return () => {
      wanted = false;
      for (const stop of stops) stop();
      document.removeEventListener("visibilitychange", readIfStale);
      window.removeEventListener("focus", readAgain);
    };
  }, [request, attempt]);

  return { ...reading, retry: () => setAttempt(attempt + 1) };
}
