// The remembered answers that match a filter, kept fresh.

import { useEffect, useRef, useState } from "react";
import { asHostError, rpc } from "../../api/host";
import { useHost } from "../../api/store";
import type { MemoryFilter, MemoryPage } from "../../api/types";

export interface MemoryListing {
  /** The last page that was read, which stays while the next is on its way. */
  page: MemoryPage | null;
  failure: string | null;
  retry: () => void;
}

export function useMemoryPage({ query, server }: MemoryFilter, limit: number): MemoryListing {
  const revision = useHost((host) => host.memoryRevision);
  const servers = useHost((host) => host.servers);
  const [page, setPage] = useState<MemoryPage | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const [attempt, setAttempt] = useState(0);
  const reading = useRef<Promise<void>>(Promise.resolve());

  // One reading at a time, and only the latest, since a search of a large memory is slower than typing.
  // biome-ignore lint/correctness/useExhaustiveDependencies: each revision, change of servers and attempt reads again
  useEffect(() => {
    let wanted = true;
    async function read(): Promise<void> {
      if (!wanted) return;
      setPage(await rpc({ type: "listMemory", filter: { query, server }, limit }));
      setFailure(null);
    }
    reading.current = reading.current.then(read).catch((error: unknown) => setFailure(asHostError(error).message));
    return () => {
      wanted = false;
    };
  }, [query, server, limit, revision, servers, attempt]);

  return { page, failure, retry: () => setAttempt(attempt + 1) };
}
