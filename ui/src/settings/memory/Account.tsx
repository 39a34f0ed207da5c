// The connection to a shared memory service, and who may search what other agents know.

import { type ReactElement, useCallback, useState } from "react";
import { askSharedMemory } from "../../api/sharedMemory";
import { useHost } from "../../api/store";
import type { AccountDraft, SharedMemoryView } from "../../api/types";
import { Button } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { Notice } from "../../components/Notice";
import { ServerName, showInvisible } from "../../components/ServerName";
import { Switch } from "../../components/Switch";
import { useAction } from "../../components/useAction";
import { useKept } from "../../components/useKept";
import { useLatest } from "../../components/useLatest";
import { useProviders } from "../../components/useProviders";
import { AccountEditor, API_NAMES, TestStatus, Unencrypted } from "./AccountEditor";
import "./Account.css";

type Connection = Extract<SharedMemoryView, { type: "on" }>;

const BLANK: AccountDraft = { api: "redis", url: "", user: "", store: "", key: null };

interface SwitchRowProps {
  label: string;
  /** What it sends, and to whom. */
  detail: string;
  on: boolean;
  set: (on: boolean) => Promise<unknown>;
}

function SwitchRow({ label, detail, on, set }: SwitchRowProps): ReactElement {
  const action = useAction();
  return (
    <div className="memory-row">
      <div className="memory-line">
        <div>
          <p>{label}</p>
          <p className="small muted">{detail}</p>
        </div>
        <Switch label={label} on={on} onChange={(next) => action.run(() => set(next))} />
      </div>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </div>
  );
}

function ModelSwitches(): ReactElement[] {
  const models = useProviders().value?.filter(({ api }) => api !== null && api !== "ag-ui") ?? [];
  return models.map(({ name, site, searchesMemory }) => (
    <SwitchRow
      key={name}
      label={`Let ${showInvisible(name)} search other agents’ memories in Chat`}
      detail={`The model’s searches go to the service, and what they find goes to the model ${site ? `at ${showInvisible(site)}` : "on this computer"}.`}
      on={searchesMemory}
      set={(on) => askSharedMemory({ type: "letModelSearch", provider: name, on })}
    />
  ));
}

interface ConnectedProps {
  connection: Connection;
  onEdit: (draft: AccountDraft) => void;
  onDisconnect: () => void;
}

function Connected({ connection, onEdit, onDisconnect }: ConnectedProps): ReactElement {
  const { api, url, user, store, quotes } = connection;
  const draft: AccountDraft = { api, url, user, store, key: null };
  const [works, setWorks] = useState(false);
  const testing = useAction();

  function test(): void {
    setWorks(false);
    testing.run(() => askSharedMemory({ type: "test", draft }).then(() => setWorks(true)));
  }

  return (
    <div className="panel divided">
      <div className="memory-row">
        <div>
          <p className="strong">{API_NAMES[api]}</p>
          <p className="small muted">
            <ServerName name={[url, store && `store ${store}`, `user ${user}`].filter(Boolean).join(" · ")} />
          </p>
        </div>
        <Unencrypted url={url} />
        <div className="cluster">
          <Button size="small" onClick={test}>
            Test connection
          </Button>
          <TestStatus isWaiting={testing.pending} works={works} />
          <Button size="small" aria-label="Edit the connection" onClick={() => onEdit(draft)}>
            Edit
          </Button>
          <Button size="small" variant="quiet" onClick={onDisconnect}>
            Disconnect
          </Button>
        </div>
        {testing.error && <Notice tone="error">{testing.error.message}</Notice>}
      </div>
      <SwitchRow
        label="Quote other agents’ memories under a form’s fields"
        detail="This sends a form’s labels and options to the service, for every server whose memory is on. A quote is never filled in."
        on={quotes}
        set={(on) => askSharedMemory({ type: "setQuoting", on })}
      />
      <ModelSwitches />
    </div>
  );
}

export function Account(): ReactElement {
  const servers = useHost((host) => host.servers);
  const config = useHost((host) => host.config);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the host lists the servers again whenever mcp.json has changed
  const { value: view, failure } = useLatest(useCallback(() => askSharedMemory({ type: "open" }), [servers, config]));
  const [draft, setDraft] = useKept<AccountDraft | null>("memory.account", null);
  const [isDisconnecting, setDisconnecting] = useState(false);
  const disconnect = (): void => setDisconnecting(true);

  return (
    <>
      <h3 className="section-label">Shared memory</h3>
      <p className="small muted">
        A memory service carries remembered answers to your other computers. For each server that you choose to share,
        it gets the answers that you kept with Remember, along with the question, its field and the tool’s name.
        Secrets, confirmations and standing answers stay here. The service may pass this text to an AI model.
      </p>
      {failure && <Notice tone="error">{failure}</Notice>}
      {view?.type === "unfit" && (
        <Notice
          tone="error"
          action={
            <Button size="small" onClick={disconnect}>
              Disconnect
            </Button>
          }
        >
          {view.problem}
        </Notice>
      )}
      {view && draft && (
        <AccountEditor
          draft={draft}
          isNew={view.type !== "on"}
          hasKey={view.type === "on" && view.hasKey}
          onChange={(part) => setDraft((now) => now && { ...now, ...part })}
          onClose={() => setDraft(null)}
        />
      )}
      {view?.type === "on" && !draft && (
        <Connected
          key={JSON.stringify([view.url, view.store, view.user])}
          connection={view}
          onEdit={setDraft}
          onDisconnect={disconnect}
        />
      )}
      {view?.type === "off" && !draft && (
        <div className="cluster">
          <Button onClick={() => setDraft(BLANK)}>Connect a memory service</Button>
        </div>
      )}
      {isDisconnecting && (
        <Confirm
          title="Disconnect shared memory?"
          confirm={{ label: "Disconnect", danger: true, run: () => askSharedMemory({ type: "disconnect" }) }}
          onClose={() => setDisconnecting(false)}
        >
          <p>
            Nothing more is sent, and the key that you entered here is removed. Your answers stay on this computer, and
            what the service already has stays there.
          </p>
        </Confirm>
      )}
    </>
  );
}
