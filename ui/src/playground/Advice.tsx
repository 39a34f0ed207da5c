// Findings with their fixes, and what other hosts would do.

import { Info, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { CheckedHost, Finding, Pitfall } from "../api/types";
import { Paged } from "../components/Paged";
import { ServerName } from "../components/ServerName";
import "./Advice.css";

const MOST_NAMES = 6;

function Item({ fields, message, hosts, fix, isFinding }: Pitfall & { isFinding: boolean }): ReactElement {
  const Icon = isFinding || hosts.some(({ effect }) => effect === "refuses") ? TriangleAlert : Info;
  return (
    <div className="advice-item">
      <Icon size={14} aria-hidden className={Icon === Info ? "muted" : "advice-warning"} />
      <div>
        <p>
          {fields.slice(0, MOST_NAMES).map((field, index) => (
            <span key={field}>
              {index > 0 && ", "}
              <ServerName name={field} className="mono" />
            </span>
          ))}
          {fields.length > MOST_NAMES && ` and ${(fields.length - MOST_NAMES).toLocaleString()} more`}
          {fields.length > 0 && ": "}
          <ServerName name={message} />
        </p>
        {hosts.map((fact) => (
          <p key={fact.detail} className="small muted">
            <b>{fact.hosts.join(", ")}:</b> {fact.detail}
          </p>
        ))}
        <p className="small">
          <b>Fix:</b> <ServerName name={fix} />
        </p>
      </div>
    </div>
  );
}

export function Findings({ findings }: { findings: Finding[] }): ReactElement {
  return (
    <div className="advice">
      <Paged items={findings} pageSize={20} noun="findings">
        {({ field, ...finding }, index) => <Item key={index} fields={field ? [field] : []} isFinding {...finding} />}
      </Paged>
    </div>
  );
}

export function Pitfalls({ pitfalls }: { pitfalls: Pitfall[] }): ReactElement {
  return (
    <div className="advice">
      {pitfalls.map((pitfall) => (
        <Item key={pitfall.message} isFinding={false} {...pitfall} />
      ))}
    </div>
  );
}

export function CheckedHosts({ hosts }: { hosts: CheckedHost[] }): ReactElement {
  const by = (method: CheckedHost["method"]): string =>
    hosts
      .filter((host) => host.method === method)
      .map(({ name, version }) => `${name} (${version})`)
      .join(", ");
  return (
    <p className="playground-sources small muted">
      Only known problems are listed. A host that is not named may fail too. The facts come from running {by("run")},
      and from reading the source of {by("read")}.
    </p>
  );
}
