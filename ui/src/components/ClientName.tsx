import type { ReactElement } from "react";
import { ServerName } from "./ServerName";

export function projectName(folder: string | null | undefined): string | undefined {
  return folder?.split(/[/\\]/).findLast(Boolean);
}

/** An AI app, with the name of the project folder that it works in. */
export function ClientName({ client }: { client: { name: string; folder?: string | null } }): ReactElement {
  const project = projectName(client.folder);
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
