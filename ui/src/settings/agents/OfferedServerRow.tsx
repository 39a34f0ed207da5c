import type { ReactElement } from "react";
import { useHost } from "../../api/store";
import type { FolderServer, OfferedServer } from "../../api/types";
import { Notice } from "../../components/Notice";
import { ServerName, showInvisible } from "../../components/ServerName";
import { ServerStatus } from "../../components/ServerStatus";
import { Switch } from "../../components/Switch";
import { ToolReviews } from "./ToolReviews";
import type { Change } from "./useGateway";

const LAST_LINES = 5;

interface RowProps {
  server: OfferedServer;
  onChange: (change: Change) => void;
}

function InFolder({ folder, state }: FolderServer): ReactElement {
  return (
    <li>
      <div className="agents-running small muted">
        <span className="wraps">
          In <ServerName name={folder} />
        </span>
        <ServerStatus state={state} />
      </div>
      {state.type === "failed" && <Notice tone="error">{state.cause}</Notice>}
      {state.type === "failed" && state.stderr.length > 0 && (
        <pre className="code-box">{state.stderr.slice(-LAST_LINES).join("\n")}</pre>
      )}
    </li>
  );
}

export function OfferedServerRow({ server, onChange }: RowProps): ReactElement {
  const { name, offered, problem, folders } = server;
  const isAskedFor = useHost((host) => host.clients.some((client) => client.server === name));
  return (
    <li className="agents-row">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the switch is its control */}
      <label className="agents-offer">
        <ServerName name={name} className="strong truncate" />
        <Switch
          label={`Offer ${showInvisible(name)}`}
          on={offered}
          onChange={(on) => onChange({ type: "offerServer", name, offered: on })}
        />
      </label>
      {problem && <Notice tone="error">{problem} Apps cannot run its tools until you fix that in mcp.json.</Notice>}
      {isAskedFor && !offered && (
        <p className="small muted">An AI app uses this server by name, which works even with this switch off.</p>
      )}
      {folders.length > 0 && (
        <ul className="agents-folders plain-list" aria-label={`Folders that ${showInvisible(name)} runs in`}>
          {folders.map((running) => (
            <InFolder key={running.folder} {...running} />
          ))}
        </ul>
      )}
      {(offered || isAskedFor) && !problem && (
        <ToolReviews
          id={`offered.${name}`}
          tools={server.tools}
          onChange={(tool, setting) => onChange({ type: "setReview", server: name, tool, setting })}
        />
      )}
    </li>
  );
}
