import type { ReactElement } from "react";
import type { ConnectFile, ConnectServer, DiffLine } from "../../api/types";
import { Notice } from "../../components/Notice";
import { ServerName, showInvisible } from "../../components/ServerName";

const LINES = {
  same: { Tag: "span", mark: " " },
  gap: { Tag: "span", mark: "⋯" },
  added: { Tag: "ins", mark: "+" },
  removed: { Tag: "del", mark: "-" },
} as const;

function Diff({ lines }: { lines: DiffLine[] }): ReactElement {
  return (
    <figure aria-label="The change">
      <pre className="connect-diff code-box" dir="ltr">
        {lines.map(({ sign, text }, index) => {
          const { Tag, mark } = LINES[sign];
          // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and have no state
          return <Tag key={index}>{`${mark} ${text}`}</Tag>;
        })}
      </pre>
    </figure>
  );
}

function ServerFacts({ server }: { server: ConnectServer }): ReactElement {
  const scope = server.project === null ? [] : [`Only in ${showInvisible(server.project)}.`];
  return (
    <span className="found-facts">
      <span className="cluster">
        <ServerName name={server.name} className="entry-label" />
        {server.connected && <span className="badge">Connected</span>}
      </span>
      {server.address !== "" && <code dir="ltr">{server.address}</code>}
      {[...scope, ...server.notes].map((note) => (
        <span key={note} className="small muted">
          {note}
        </span>
      ))}
    </span>
  );
}

interface ConnectFileProps {
  app: string;
  file: ConnectFile;
  /** The ticks that the person has changed, which the preview may not have caught up with. */
  ticks: Partial<Record<string, boolean>>;
  onTick: (key: string, ticked: boolean) => void;
}

/** One of an app's files: a tick for each server in it, and what that changes. */
export function ConnectFileChoices({ app, file, ticks, onTick }: ConnectFileProps): ReactElement {
  const folder = file.project?.split(/[\\/]/).findLast((part) => part !== "");
  const title = file.project === null ? "Your settings" : `Project ${showInvisible(folder ?? file.project)}`;
  return (
    <fieldset className="found-source" aria-label={title}>
      <p className="connect-file-title small">
        <strong className="strong">{title}</strong>
        <code className="muted">{showInvisible(file.path)}</code>
      </p>
      {file.error !== null && <Notice tone="warning">{showInvisible(file.error)}</Notice>}
      {file.tracked && (
        <Notice>
          This file is shared through git. A connected server would not start for teammates who do not have Midcall.
        </Notice>
      )}
      {file.error === null && file.servers.length === 0 && (
        <p className="small muted">{app} has no servers of its own in this project.</p>
      )}
      {file.servers.map((server) => (
        <label key={server.key} className="found-choice">
          <input
            type="checkbox"
            className="checkbox"
            checked={server.fixed ? server.ticked : (ticks[server.key] ?? server.ticked)}
            disabled={server.fixed}
            onChange={(event) => onTick(server.key, event.target.checked)}
          />
          <ServerFacts server={server} />
        </label>
      ))}
      {file.diff.length > 0 && <Diff lines={file.diff} />}
    </fieldset>
  );
}
