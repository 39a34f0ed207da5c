import { type ReactElement, useState } from "react";
import { rpc } from "../../api/host";
import type { Access, PackServer, PackView } from "../../api/types";
import { Button } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { Notice } from "../../components/Notice";
import { Select } from "../../components/Select";
import { ServerName, showInvisible } from "../../components/ServerName";
import { useAction } from "../../components/useAction";

interface ServerAccessProps {
  server: PackServer;
  onChange: (access: Access) => void;
}

function ServerAccess({ server: { name, address, access, changed }, onChange }: ServerAccessProps): ReactElement {
  return (
    <li className="pack-server">
      <div>
        <ServerName name={name} /> {changed && <span className="badge badge-danger">Changed since you allowed it</span>}
        <p className="small muted">
          {address === null ? "Not in your list of servers" : <code className="small">{showInvisible(address)}</code>}
        </p>
      </div>
      <Select
        aria-label={`Use for ${name}`}
        value={access}
        onChange={(event) => onChange(event.target.value as Access)}
      >
        <option value="allowed">Allowed</option>
        <option value="ask">{address === null ? "Forget" : "Ask first"}</option>
        {address !== null && <option value="refused">Not allowed</option>}
      </Select>
    </li>
  );
}

export function PackRow({ pack }: { pack: PackView }): ReactElement {
  const { id, name, enabled, servers } = pack;
  const [removing, setRemoving] = useState(false);
  const action = useAction();
  const allowed = servers.filter(({ access }) => access === "allowed").map((server) => showInvisible(server.name));
  const toggle = enabled ? "Disable" : "Enable";

  return (
    <li className="pack tight-stack" aria-label={name}>
      <div className="cluster">
        <h3>
          <ServerName name={name} />
        </h3>
        <span className="small muted">{pack.version}</span>
        {pack.bundled && <span className="badge">Built in</span>}
        {!enabled && <span className="badge">Disabled</span>}
        <div className="server-actions push-end">
          <Button
            once
            variant="quiet"
            size="small"
            aria-label={`${toggle} ${name}`}
            onClick={() => action.run(() => rpc({ type: "enablePack", id, enabled: !enabled }))}
          >
            {toggle}
          </Button>
          {!pack.bundled && (
            <Button variant="quiet" size="small" aria-label={`Remove ${name}`} onClick={() => setRemoving(true)}>
              Remove
            </Button>
          )}
        </div>
      </div>
      <code className="small muted">{pack.handlers.join(", ")}</code>
      {pack.problem !== null && <Notice tone="error">{pack.problem}</Notice>}
      {pack.problem === null && servers.length > 0 && (
        <details className="entry-more">
          <summary className="small">
            {allowed.length > 0 ? `Allowed for ${allowed.join(", ")}` : "Not allowed for any server yet"}
          </summary>
          <ul className="plain-list stack">
            {servers.map((server) => (
              <ServerAccess
                key={server.name}
                server={server}
                onChange={(access) =>
                  action.run(() =>
                    rpc({ type: "setPackAccess", pack: id, server: server.name, identity: server.identity, access }),
                  )
                }
              />
            ))}
          </ul>
        </details>
      )}
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      {removing && (
        <Confirm
          title={`Remove ${name}?`}
          confirm={{ label: "Remove", danger: true, run: () => rpc({ type: "removePack", id }) }}
          onClose={() => setRemoving(false)}
        >
          <p>Its questions get the standard form, and Midcall forgets which servers it was allowed for.</p>
        </Confirm>
      )}
    </li>
  );
}
