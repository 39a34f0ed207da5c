import type { ReactElement } from "react";
import { ServerName } from "./ServerName";

/** An AI app, with the name of the project folder that it works in. */
export function ClientName({ client }: { client: { name: string; folder?: string | null } }): ReactElement {
  const project = client.folder?.split(/[/\\]/).findLast(Boolean);
  return (
    <span title={client.folder ?? undefined}>
      <ServerName name={client.name} />
      {project && (
        <>
          {" "}
          in <ServerName name={project} />
        </>
      )}
    </span>
  );
}
