// Follows a server's log. It asks only for the lines that are new, and drops those that the host has dropped.

import { useEffect, useState } from "react";
import { askAuthor } from "../api/author";
import { asHostError } from "../api/host";
import { hostState, watchHost } from "../api/store";
import type { ServerLogLine, ServerLogPage } from "../api/types";

export interface Log {
  /** `null` until the first have come. */
  lines: ServerLogLine[] | null;
  hasLostLines: boolean;
  error: string | null;
}

/** After a read, the rest lasts this many times as long, so that a flood cannot keep the window busy. */
const REST_FACTOR = 3;
const MAX_REST_MS = 2000;

function merged({ lines }: Log, page: ServerLogPage): Log {
  const kept = (lines ?? []).filter(({ id, kind }) => id >= (page.keptFrom[kind] ?? Number.POSITIVE_INFINITY));
  return { lines: [...kept, ...page.lines], hasLostLines: page.hasLostLines, error: null };
}

/** Its caller needs a `key` that changes with `server`. */
export function useServerLog(server: string): Log {
  const [log, setLog] = useState<Log>({ lines: null, hasLostLines: false, error: null });

  useEffect(() => {
    let wanted = true;
    let busy = false;
    let after = 0;
    let shownRevision: number | null = null;

    async function readIfStale(): Promise<void> {
      const revision = hostState().logRevisions.get(server) ?? 0;
      if (busy || !wanted || document.hidden || revision === shownRevision) return;
      busy = true;
      shownRevision = revision;
      const startedAt = performance.now();
      try {
        const page = await askAuthor({ type: "readServerLog", server, after });
        after = page.lines.at(-1)?.id ?? after;
        if (wanted) setLog((old) => merged(old, page));
      } catch (failure) {
        if (wanted) setLog((old) => ({ ...old, error: asHostError(failure).message }));
      }
      // The first timer fires after the lines are drawn, so that drawing counts too.
      setTimeout(() => setTimeout(wake, Math.min(MAX_REST_MS, REST_FACTOR * (performance.now() - startedAt))));
    }

    function wake(): void {
      busy = false;
      void readIfStale();
    }

    void readIfStale();
    const stop = watchHost(readIfStale);
    document.addEventListener("visibilitychange", readIfStale);
    return () => {
      wanted = false;
      stop();
      document.removeEventListener("visibilitychange", readIfStale);
    };
  }, [server]);

  return log;
}
