// The gateway's settings, kept fresh. A change shows at once, and the host's word follows.

import { useCallback, useEffect, useRef, useState } from "react";
import { asHostError, rpc } from "../../api/host";
import { watchHost } from "../../api/store";
import type { GatewaySettings, OfferedServer, Request } from "../../api/types";

export type Change = Extract<Request, { type: "offerServer" | "setReview" }>;

export interface Gateway {
  settings: GatewaySettings | null;
  /** Why the last change was not saved. */
  failure: string | null;
  change: (change: Change) => void;
}

function applied(server: OfferedServer, change: Change): OfferedServer {
  if (change.type === "offerServer")
    return server.name === change.name ? { ...server, offered: change.offered } : server;
  if (server.name !== change.server) return server;
  const { setting } = change;
  return { ...server, tools: server.tools.map((tool) => (tool.name === change.tool ? { ...tool, setting } : tool)) };
}

export function useGateway(): Gateway {
  const [settings, setSettings] = useState<GatewaySettings | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const last = useRef<Promise<void>>(Promise.resolve());

  // One at a time, so that quick changes reach the file in order and an old reading never covers a new change.
  const sync = useCallback((change?: Change): void => {
    const fail = (error: unknown): void => setFailure(asHostError(error).message);
    const turn: Promise<void> = last.current
      .then(async () => {
        if (change) await rpc(change).catch(fail);
        const read = last.current === turn ? await rpc({ type: "openGateway" }) : null;
        if (last.current === turn) setSettings(read);
      })
      .catch(fail);
    last.current = turn;
  }, []);

  useEffect(() => {
    sync();
    return watchHost((now, before) => {
      if ((["servers", "catalogs", "clients"] as const).some((part) => now[part] !== before[part])) sync();
    });
  }, [sync]);

  function change(change: Change): void {
    setFailure(null);
    setSettings((now) => now && { ...now, servers: now.servers.map((server) => applied(server, change)) });
    sync(change);
  }

  return { settings, failure, change };
}
