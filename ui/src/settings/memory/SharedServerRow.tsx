// One server's switch for sharing its answers.

import { type ReactElement, useState } from "react";
import type { SharedServer } from "../../api/types";
import { Button } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { Notice } from "../../components/Notice";
import { ServerName, showInvisible } from "../../components/ServerName";
import { Switch } from "../../components/Switch";
import { useAction } from "../../components/useAction";
import { askSync } from "./useSyncStatus";
import { countAnswers } from "./wording";

function stateOf({ on, canShare, earlier, hasHeldChanges }: SharedServer): string {
  if (!canShare) return "Cannot be shared, since a variable hides which program or host it is";
  if (!on && hasHeldChanges)
    return "Not shared. The service still has answers that you forgot or replaced, until you turn this on.";
  if (!on) return "Not shared";
  return earlier > 0 ? `Shared, except for ${countAnswers(earlier)} kept earlier` : "Shared";
}

function ConfirmSharing({ server, onClose }: { server: SharedServer; onClose: () => void }): ReactElement {
  const { name, earlier } = server;
  // Counted once, so that the dialog stays as it is while the answers go out.
  const [count] = useState(earlier);
  const [sendsEarlier, setSendsEarlier] = useState(true);

  async function run(): Promise<void> {
    await askSync({ type: "switch", server: name, on: true });
    if (count > 0 && sendsEarlier) await askSync({ type: "sendEarlier", server: name });
  }

  return (
    <Confirm
      title={
        <>
          Share your answers to <ServerName name={name} />?
        </>
      }
      confirm={{ label: "Share", run }}
      onClose={onClose}
    >
      <p>
        What you keep with Remember goes to the memory service, with its question. Your other computers use it once they
        share a server with the same name and settings. Editing or forgetting an answer then changes it on all of them.
      </p>
      {count > 0 && (
        <label className="cluster">
          <input
            type="checkbox"
            className="checkbox"
            checked={sendsEarlier}
            onChange={(event) => setSendsEarlier(event.target.checked)}
          />
          Also send the {countAnswers(count)} already kept
        </label>
      )}
    </Confirm>
  );
}

export function SharedServerRow({ server }: { server: SharedServer }): ReactElement {
  const { name, on, canShare, earlier } = server;
  const [isConfirming, setConfirming] = useState(false);
  const action = useAction();
  const turnOff = (): void => action.run(() => askSync({ type: "switch", server: name, on: false }));
  return (
    <li className="memory-row">
      <div className="memory-line">
        <p>
          <ServerName name={name} className="memory-server" /> <span className="small muted">{stateOf(server)}</span>
        </p>
        {on && earlier > 0 && (
          <Button
            variant="quiet"
            size="small"
            aria-label={`Send the earlier answers to ${showInvisible(name)}`}
            onClick={() => action.run(() => askSync({ type: "sendEarlier", server: name }))}
          >
            Send
          </Button>
        )}
        {(canShare || on) && (
          <Switch
            label={`Share the answers to ${showInvisible(name)}`}
            on={on}
            onChange={(next) => (next ? setConfirming(true) : turnOff())}
          />
        )}
      </div>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      {isConfirming && <ConfirmSharing server={server} onClose={() => setConfirming(false)} />}
    </li>
  );
}
