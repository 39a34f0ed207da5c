import type { ReactElement } from "react";
import type { ShownArgument } from "../api/types";
import { ServerName } from "./ServerName";
import "./ArgumentList.css";

/** A call's arguments in brief, so that it can be told from others of the same tool. */
export function ArgumentList({ shown }: { shown: ShownArgument[] }): ReactElement | null {
  if (shown.length === 0) return null;
  return (
    <dl className="argument-list small">
      {shown.map(({ name, value }) => (
        <div key={name}>
          <dt className="muted truncate">
            <ServerName name={name} />
          </dt>
          <dd className="truncate" title={value}>
            <ServerName name={value.replace(/\r?\n/g, " ↵ ")} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
