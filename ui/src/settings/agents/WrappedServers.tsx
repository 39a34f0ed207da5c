// Servers that other apps run through `midcall wrap`, each with its reviews, its memory and its protocol version.

import { type ReactElement, useEffect, useId, useRef, useState } from "react";
import { asHostError, onReply, rpc } from "../../api/host";
import { useHost } from "../../api/store";
import type { WrappedChange, WrappedServer, WrappedUse } from "../../api/types";
import { Notice } from "../../components/Notice";
import { ServerName, showInvisible } from "../../components/ServerName";
import { Switch } from "../../components/Switch";
import { ProtocolSelect } from "../entry/ProtocolSelect";
import { ToolReviews } from "./ToolReviews";

function applied(server: WrappedServer, change: WrappedChange): WrappedServer {
  if (change.type === "memory") return { ...server, memory: change.on };
  if (change.type === "protocol") return { ...server, protocol: change.protocol };
  const { setting } = change;
  return { ...server, tools: server.tools.map((tool) => (tool.name === change.tool ? { ...tool, setting } : tool)) };
}

interface Wrapped {
  servers: WrappedServer[];
  failure: string | null;
  change: (name: string, change: WrappedChange) => void;
}

/** A change shows at once. Changes are saved in order, and the list is read again after the last of them. */
function useWrapped(): Wrapped {
  const [servers, setServers] = useState<WrappedServer[]>([]);
  const [failure, setFailure] = useState<string | null>(null);
  const [unsaved, setUnsaved] = useState(0);
  const revision = useHost((host) => host.wrappedRevision);
  const config = useHost((host) => host.config);
  const saving = useRef<Promise<unknown>>(Promise.resolve());

  // biome-ignore lint/correctness/useExhaustiveDependencies: the host's changes are the reason to read again
  useEffect(() => {
    if (unsaved > 0) return undefined;
    // Settings already says when mcp.json cannot be read.
    return onReply(rpc({ type: "listWrapped" }), setServers);
  }, [revision, config, unsaved]);

  function change(name: string, change: WrappedChange): void {
    setFailure(null);
    setServers((all) => all.map((server) => (server.name === name ? applied(server, change) : server)));
    setUnsaved((count) => count + 1);
    saving.current = saving.current
      .then(() => rpc({ type: "changeWrapped", name, change }))
      .catch((error: unknown) => setFailure(asHostError(error).message))
      .finally(() => setUnsaved((count) => count - 1));
  }

  return { servers, failure, change };
}

function describeUses(uses: WrappedUse[]): string {
  const each = new Set(uses.map(({ app, folder }) => (folder === null ? app : `${app} in ${folder}`)));
  return each.size === 0 ? "Not connected now" : `Used by ${[...each].join(", ")}`;
}

function Row({ server, onChange }: { server: WrappedServer; onChange: (change: WrappedChange) => void }): ReactElement {
  const { name, address, uses, problem, tools } = server;
  const shown = showInvisible(name);
  const [isSwitched, setSwitched] = useState(false);
  return (
    <li className="agents-row">
      <div className="agents-wrapped">
        <ServerName name={name} className="strong truncate" />
        <ProtocolSelect
          aria-label={`Protocol version of ${shown}`}
          automatic="The app's protocol"
          value={server.protocol}
          onChange={(protocol) => {
            setSwitched(true);
            onChange({ type: "protocol", protocol });
          }}
        />
        {/* biome-ignore lint/a11y/noLabelWithoutControl: the switch is its control */}
        <label className="agents-offer small">
          Memory
          <Switch
            label={`Memory for wrapped ${shown}`}
            on={server.memory}
            onChange={(on) => onChange({ type: "memory", on })}
          />
        </label>
      </div>
      {address && <ServerName name={address} className="agents-address mono small muted truncate" />}
      <p className="small muted wraps">
        <ServerName name={describeUses(uses)} />
      </p>
      {isSwitched && (
        <p className="small" role="status">
          The new protocol version applies when the AI app next starts this server.
        </p>
      )}
      {problem && <Notice tone="error">{problem} Its tools cannot run until you fix that in mcp.json.</Notice>}
      {!problem && (
        <ToolReviews
          id={`wrapped.${name}`}
          tools={tools}
          onChange={(tool, setting) => onChange({ type: "review", tool, setting })}
        />
      )}
    </li>
  );
}

export function WrappedServers(): ReactElement | null {
  const { servers, failure, change } = useWrapped();
  const heading = useId();
  if (servers.length === 0) return null;
  return (
    <>
      <h3 id={heading} className="section-label">
        Servers that run in other apps
      </h3>
      {failure && <Notice tone="error">{failure}</Notice>}
      <ul className="panel plain-list divided" aria-labelledby={heading}>
        {servers.map((server) => (
          <Row key={server.name} server={server} onChange={(wanted) => change(server.name, wanted)} />
        ))}
      </ul>
    </>
  );
}
