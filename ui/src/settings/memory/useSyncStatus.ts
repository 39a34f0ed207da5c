// How far sharing has got, kept fresh.

import { useCallback } from "react";
import { rpc } from "../../api/host";
import { useHost } from "../../api/store";
import type { SyncRequest, SyncStatus } from "../../api/types";
import { useLatest } from "../../components/useLatest";

export function askSync(request: SyncRequest): Promise<SyncStatus> {
  return rpc({ type: "sync", request });
}

/** A database's trouble has a notice of its own, so there is no failure to show. */
export function useSyncStatus(): SyncStatus | null {
  const revision = useHost((host) => host.memoryRevision);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each revision reads again
  const read = useCallback(() => askSync({ type: "status" }), [revision]);
  return useLatest(read).value;
}
