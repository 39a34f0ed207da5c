// The gateway: how an AI app connects, which ones have, and what they may use.

import { type ReactElement, useId } from "react";
import type { GatewayEntry } from "../../api/types";
import { CopyButton } from "../../components/CopyButton";
import { Notice } from "../../components/Notice";
import { showSettings } from "../../navigation/place";
import { ConnectApps } from "./ConnectApps";
import { ConnectedClients } from "./ConnectedClients";
import { OfferedServerRow } from "./OfferedServerRow";
import { useGateway } from "./useGateway";
import { WrappedServers } from "./WrappedServers";
import "./Agents.css";

function EntryToPaste({ entry }: { entry: GatewayEntry }): ReactElement {
  const whole = JSON.stringify({ mcpServers: { midcall: entry } }, null, 2);
  const text = whole.replace(/"args": \[\s+(".*")\s+\]/, '"args": [$1]');
  return (
    <figure className="agents-entry" aria-label="The entry to paste">
      <figcaption className="cluster small muted">
        For any other app, paste this into its MCP settings, then restart it.
        <span className="push-end">
          <CopyButton text={text} what="entry" />
        </span>
      </figcaption>
      <pre className="code-box">{text}</pre>
    </figure>
  );
}

export function AgentsSection(): ReactElement {
  const { settings, failure, change } = useGateway();
  const heading = useId();
  const offered = useId();
  return (
    <section className="stack" aria-labelledby={heading}>
      <h2 id={heading}>AI apps</h2>
      <p className="small muted">
        Let an AI app use your servers. Their questions appear here, and you can review a call before it runs.
      </p>
      {settings?.problem && <Notice tone="error">{settings.problem}</Notice>}
      <ConnectApps offersNothing={settings?.servers.every((server) => !server.offered) ?? false} />
      {settings && <EntryToPaste entry={settings.entry} />}
      <WrappedServers />
      <ConnectedClients />
      <h3 id={offered} className="section-label">
        Servers offered to AI apps
      </h3>
      {failure && <Notice tone="error">{failure}</Notice>}
      {settings?.servers.length === 0 && (
        <p className="small muted">
          You have no servers yet.{" "}
          <button type="button" className="text-button" onClick={() => showSettings("servers", "addServer")}>
            Add a server
          </button>
          , and then offer it here.
        </p>
      )}
      {settings && settings.servers.length > 0 && (
        <ul className="panel plain-list divided" aria-labelledby={offered}>
          {settings.servers.map((server) => (
            <OfferedServerRow key={server.name} server={server} onChange={change} />
          ))}
        </ul>
      )}
    </section>
  );
}
