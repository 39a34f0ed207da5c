import type { ReactElement } from "react";
import { useHost } from "../api/store";
import type { QuestionView } from "../api/types";
import { ServerName } from "./ServerName";

/** The projects that have asked since the page was loaded. */
const seen = new Set<string>();
const noted = new WeakSet<QuestionView[]>();

const stepsOf = (folder: string): string[] => folder.split(/[/\\]/).filter(Boolean);
const ending = (folder: string, count: number): string => stepsOf(folder).slice(-count).join("/");

/** The folder's name, with as many folders above it as it takes to tell it from another project. */
export function projectName(folder: string | null | undefined, questions: QuestionView[]): string | undefined {
  if (!folder) return undefined;
  if (!noted.has(questions)) for (const { client } of questions) if (client?.folder) seen.add(client.folder);
  noted.add(questions);
  const isShared = (count: number): boolean =>
    [...seen].some((other) => other !== folder && ending(other, count) === ending(folder, count));
  let count = 1;
  while (count < stepsOf(folder).length && isShared(count)) count++;
  return ending(folder, count);
}

/** An AI app, with the name of the project folder that it works in. */
export function ClientName({ client }: { client: { name: string; folder?: string | null } }): ReactElement {
  const project = useHost(({ questions }) => projectName(client.folder, questions));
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
