import { useCallback } from "react";
import { askChat } from "../api/chat";
import { useHost } from "../api/store";
import type { ProviderView } from "../api/types";
import { type Latest, useLatest } from "./useLatest";

/** The chat's models and agents. The host lists the servers again whenever mcp.json has changed. */
export function useProviders(): Latest<ProviderView[]> {
  const servers = useHost((host) => host.servers);
  const config = useHost((host) => host.config);
  // biome-ignore lint/correctness/useExhaustiveDependencies: their changes are the reason to read again
  return useLatest(useCallback(() => askChat({ type: "listProviders" }), [servers, config]));
}
