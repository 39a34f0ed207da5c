// The servers whose own apps the person has allowed or turned down.

import { type ReactElement, useEffect, useId, useState } from "react";
import { onReply } from "../../api/host";
import { useHost } from "../../api/store";
import type { AppDecision, AppPermission } from "../../api/types";
import { askApps } from "../../apps/askApps";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { Select } from "../../components/Select";
import { ServerName, showInvisible } from "../../components/ServerName";
import { Switch } from "../../components/Switch";
import { useAction } from "../../components/useAction";

const DECISIONS: Record<string, AppDecision> = {
  allowed: { type: "allow", domains: [] },
  ask: { type: "forget" },
  refused: { type: "refuse" },
};

function PermissionRow({ permission }: { permission: AppPermission }): ReactElement {
  const { server, identity, address, allowed, domains, dynamicCode } = permission;
  const action = useAction();
  const decide = (decision: AppDecision | undefined): void =>
    decision && action.run(() => askApps({ type: "decide", server, identity, decision }));
  return (
    <li className="pack tight-stack" aria-label={server}>
      <div className="pack-server">
        <div>
          <ServerName name={server} className="strong" />
          <p className="small muted">
            {address === null ? (
              "It has been changed or removed, so this no longer applies."
            ) : (
              <code className="small">{showInvisible(address)}</code>
            )}
          </p>
        </div>
        {address === null ? (
          <Button once aria-label={`Forget ${server}`} onClick={() => decide({ type: "forget" })}>
            Forget
          </Button>
        ) : (
          <Select
            aria-label={`Apps from ${server}`}
            value={allowed ? "allowed" : "refused"}
            onChange={(event) => decide(DECISIONS[event.target.value])}
          >
            <option value="allowed">Allowed</option>
            <option value="ask">Ask first</option>
            <option value="refused">Not allowed</option>
          </Select>
        )}
      </div>
      {allowed && address !== null && (
        <div className="app-reach small">
          <p>
            {domains.length === 0 ? "Can reach no site" : "Can reach "}
            <code className="small">{domains.join(", ")}</code>
          </p>
          <span aria-hidden>Run generated code (eval and workers)</span>
          <Switch
            label={`Run generated code (eval and workers) for ${server}`}
            on={dynamicCode}
            onChange={(on) => decide({ type: "dynamicCode", allowed: on })}
          />
        </div>
      )}
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </li>
  );
}

export function AppPermissions(): ReactElement {
  const revision = useHost((host) => host.appsRevision);
  const servers = useHost((host) => host.servers);
  const [listed, setListed] = useState<AppPermission[] | string>([]);
  const heading = useId();
  // biome-ignore lint/correctness/useExhaustiveDependencies: these say when to read it again
  useEffect(() => onReply(askApps({ type: "list" }), setListed, setListed), [revision, servers]);
  return (
    <>
      <h3 id={heading} className="app-permissions">
        Apps from servers
      </h3>
      <p className="small muted">
        A server can bring its own page for a tool’s result or a question. Midcall asks you before the first one loads,
        and lists your decision here.
      </p>
      {typeof listed === "string" && <Notice tone="error">{listed}</Notice>}
      {typeof listed !== "string" && listed.length > 0 && (
        <ul className="panel plain-list divided" aria-labelledby={heading}>
          {listed.map((permission) => (
            <PermissionRow key={permission.server} permission={permission} />
          ))}
        </ul>
      )}
    </>
  );
}
