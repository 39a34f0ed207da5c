// The page of Activity with each server's log.

import type { ReactElement } from "react";
import { useHost } from "../api/store";
import { Button } from "../components/Button";
import { EmptyState } from "../components/EmptyState";
import { Select } from "../components/Select";
import { showInvisible } from "../components/ServerName";
import { navigate, showSettings, usePlace } from "../navigation/place";
import { ServerBar } from "../server/ServerBar";
import { ServerLog } from "../server/ServerLog";

export function ServerLogs(): ReactElement {
  const servers = useHost((state) => state.servers);
  const chosen = usePlace("logServer");
  const inTools = usePlace("target")?.server;
  const server = servers.find(({ name }) => name === (chosen ?? inTools)) ?? servers[0];
  if (!server) {
    const add = <Button onClick={() => showSettings("servers", "addServer")}>Add a server</Button>;
    return (
      <EmptyState title="No servers yet" action={add}>
        Each server's stderr, log messages and frames appear here as they come.
      </EmptyState>
    );
  }
  return (
    <div className="server-logs">
      <ServerBar server={server}>
        <Select
          aria-label="Server"
          value={server.name}
          onChange={(event) => navigate({ logServer: event.target.value })}
        >
          {servers.map(({ name }) => (
            <option key={name} value={name}>
              {showInvisible(name)}
            </option>
          ))}
        </Select>
      </ServerBar>
      <ServerLog key={server.name} server={server.name} />
    </div>
  );
}
