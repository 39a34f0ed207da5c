// What memory holds, kept fresh.

import { useCallback, useState } from "react";
import { rpc } from "../../api/host";
import { useHost } from "../../api/store";
import type { MemoryFilter, MemoryPage, SetAside } from "../../api/types";
import { useLatest } from "../../components/useLatest";

export interface MemoryListing {
  page: MemoryPage | null;
  failure: string | null;
  retry: () => void;
}

export function useMemoryPage({ query, server }: MemoryFilter, limit: number): MemoryListing {
  const revision = useHost((host) => host.memoryRevision);
  const [attempt, setAttempt] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each revision and attempt reads again
  const read = useCallback(
    () => rpc({ type: "listMemory", filter: { query, server }, limit }),
    [query, server, limit, revision, attempt],
  );
  const { value: page, failure } = useLatest(read);
  return { page, failure, retry: () => setAttempt(attempt + 1) };
}

/** A database's trouble has a notice of its own, so there is no failure to show. */
export function useSetAside(): SetAside[] {
  const revision = useHost((host) => host.memoryRevision);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each revision reads again
  const read = useCallback(() => rpc({ type: "listSetAside" }), [revision]);
  return useLatest(read).value ?? [];
}
