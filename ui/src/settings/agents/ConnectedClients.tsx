import { type ReactElement, useId } from "react";
import { useHost } from "../../api/store";
import { ServerName } from "../../components/ServerName";
import { WEEKDAY_TIME } from "../../components/time";

export function ConnectedClients(): ReactElement {
  const clients = useHost((host) => host.clients);
  const heading = useId();
  return (
    <>
      <h3 id={heading} className="section-label">
        Apps using the gateway now
      </h3>
      {clients.length === 0 ? (
        <p className="small muted">None. An AI app is listed here while it is connected to the gateway.</p>
      ) : (
        <ul className="panel plain-list divided" aria-labelledby={heading}>
          {clients.map(({ id, name, version, protocol, folder, server, connectedAt }) => (
            <li key={id} className="agents-row">
              <div className="cluster">
                <ServerName name={name} className="strong" />
                {version && <ServerName name={version} className="small muted" />}
                <span className="small muted push-end">
                  Protocol {protocol} · since {WEEKDAY_TIME.format(connectedAt)}
                </span>
              </div>
              <p className="small muted wraps">
                {server === null ? (
                  "Uses the offered servers"
                ) : (
                  <>
                    Uses <ServerName name={server} />
                  </>
                )}
                {folder === null ? (
                  ", outside any project"
                ) : (
                  <>
                    {" "}
                    in <ServerName name={folder} />
                  </>
                )}
              </p>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
