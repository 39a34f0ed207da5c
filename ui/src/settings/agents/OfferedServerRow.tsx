import { type ReactElement, useState } from "react";
import { useHost } from "../../api/store";
import type { FolderServer, OfferedServer } from "../../api/types";
import { Notice } from "../../components/Notice";
import { Paged } from "../../components/Paged";
import { ServerName, showInvisible } from "../../components/ServerName";
import { ServerStatus } from "../../components/ServerStatus";
import { Switch } from "../../components/Switch";
import { isReviewed, ToolReviewRow } from "./ToolReviewRow";
import type { Change } from "./useGateway";

const TOOLS_PER_PAGE = 50;
const LAST_LINES = 5;

interface RowProps {
  server: OfferedServer;
  onChange: (change: Change) => void;
}

function Reviews({ server: { name, tools }, onChange }: RowProps): ReactElement {
  const [open, setOpen] = useState(false);
  if (tools.length === 0) return <p className="small muted">Its tools appear here once it has listed some.</p>;
  return (
    <details className="agents-reviews" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="small muted">
        Review before running: {tools.filter(isReviewed).length} of {tools.length} {tools.length > 1 ? "tools" : "tool"}
      </summary>
      {open && (
        <Paged items={tools} pageSize={TOOLS_PER_PAGE} noun="tools">
          {(tool) => (
            <ToolReviewRow
              key={tool.name}
              tool={tool}
              onChange={(setting) => onChange({ type: "setReview", server: name, tool: tool.name, setting })}
            />
          )}
        </Paged>
      )}
    </details>
  );
}

function InFolder({ folder, state }: FolderServer): ReactElement {
  return (
    <li>
      <div className="agents-running small muted">
        <ServerName name={folder} className="agents-folder" />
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
        <ServerName name={name} className="agents-name truncate" />
        <Switch
          label={`Offer ${showInvisible(name)}`}
          on={offered}
          onChange={(on) => onChange({ type: "offerServer", name, offered: on })}
        />
      </label>
      {problem && <Notice tone="error">{problem} Apps cannot run its tools until you fix that in mcp.json.</Notice>}
      {folders.length > 0 && (
        <ul className="agents-folders plain-list" aria-label={`Folders that ${showInvisible(name)} runs in`}>
          {folders.map((running) => (
            <InFolder key={running.folder} {...running} />
          ))}
        </ul>
      )}
      {(offered || isAskedFor) && !problem && <Reviews server={server} onChange={onChange} />}
    </li>
  );
}
