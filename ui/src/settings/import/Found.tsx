import type { ReactElement } from "react";
import type { FoundServer, SkippedServer } from "../../api/types";
import { ServerName, showInvisible } from "../../components/ServerName";
import "./Import.css";

export function FoundFacts({ server }: { server: FoundServer }): ReactElement {
  return (
    <span className="found-facts">
      <ServerName name={server.name} className="entry-label" />
      <code dir="ltr">{server.address}</code>
      {server.notes.map((note) => (
        <span key={note} className="small muted">
          {note}
        </span>
      ))}
    </span>
  );
}

export function FoundList({ label, servers }: { label: string; servers: FoundServer[] }): ReactElement | null {
  if (servers.length === 0) return null;
  return (
    <>
      <p className="section-label">{label}</p>
      <ul className="found-list plain-list" aria-label={label}>
        {servers.map((server) => (
          <li key={server.key}>
            <FoundFacts server={server} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** `verb` stands before each name, as in "Skipped notes: …". */
export function Reasons({ verb, servers }: { verb: string; servers: SkippedServer[] }): ReactElement | null {
  if (servers.length === 0) return null;
  return (
    <ul className="plain-list small muted wraps" aria-label={verb}>
      {servers.map(({ name, reason }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names can repeat, and the list never changes
        <li key={index}>
          {verb} <ServerName name={name} className="entry-label" />: {showInvisible(reason)}
        </li>
      ))}
    </ul>
  );
}
