import type { ReactElement } from "react";
import { rpc } from "../../api/host";
import type { MemoryServer } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { ServerName, showInvisible } from "../../components/ServerName";
import { Switch } from "../../components/Switch";
import { useAction } from "../../components/useAction";
import { countAnswers } from "./wording";

function stateOf({ enabled, entries, unlisted }: MemoryServer): string {
  if (enabled === null) return `${countAnswers(entries)} · No longer in your list of servers`;
  if (!enabled) return entries > 0 ? `Off · ${countAnswers(entries)}, not in use` : "Off";
  const kept = `${countAnswers(entries)} kept`;
  return unlisted > 0 ? `${kept} · ${unlisted.toLocaleString()} more suggested until you quit` : kept;
}

export function MemoryServerRow({ server, onForget }: { server: MemoryServer; onForget: () => void }): ReactElement {
  const { name, wrapped, enabled, entries, unlisted } = server;
  const spoken = `${showInvisible(name)}${wrapped ? " (wrapped)" : ""}`;
  const action = useAction();
  const enable = (on: boolean): Promise<unknown> =>
    wrapped
      ? rpc({ type: "changeWrapped", name, change: { type: "memory", on } })
      : rpc({ type: "enableMemory", server: name, enabled: on });
  return (
    <li className="memory-row">
      <div className="memory-line">
        <p className="truncate">
          <ServerName name={name} className="memory-server" /> {wrapped && <span className="badge">Wrapped</span>}{" "}
          <span className="small muted">{stateOf(server)}</span>
        </p>
        {entries + unlisted > 0 && (
          <Button variant="quiet" size="small" aria-label={`Forget all answers to ${spoken}`} onClick={onForget}>
            Forget all
          </Button>
        )}
        {enabled !== null && (
          <Switch label={`Memory for ${spoken}`} on={enabled} onChange={(on) => action.run(() => enable(on))} />
        )}
      </div>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </li>
  );
}
