import { type ReactElement, useRef, useState } from "react";
import { rpc } from "../../api/host";
import type { ServerView } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { ServerAvatar } from "../../components/ServerAvatar";
import { ServerName, showInvisible } from "../../components/ServerName";
import { ServerStatus } from "../../components/ServerStatus";
import { useAction } from "../../components/useAction";
import { showServerLog, useFocusSpot } from "../../navigation/place";
import { EditServer } from "./EditServer";
import { useEdits } from "./edits";
import { RemoveServer } from "./RemoveServer";
import { ServerFacts } from "./ServerFacts";
import { SignInStatus } from "./SignIn";

export function ServerRow({ server }: { server: ServerView }): ReactElement {
  const { name, address, state } = server;
  const [edits, setEdit] = useEdits();
  const editing = edits.has(name);
  const [removing, setRemoving] = useState(false);
  const action = useAction();
  const row = useRef<HTMLLIElement>(null);
  useFocusSpot(`server:${name}`, () => row.current?.focus());
  const disabled = state.type === "disabled";

  async function openEditor(): Promise<void> {
    const draft = await rpc({ type: "openServer", name });
    setEdit(name, () => ({ drafts: [draft], isSaving: false }));
  }

  const button = (label: string, onClick: () => void): ReactElement => (
    <Button once variant="quiet" size="small" aria-label={`${label} ${name}`} onClick={onClick}>
      {label}
    </Button>
  );

  return (
    <li ref={row} className="server" aria-label={name} tabIndex={-1}>
      <ServerAvatar name={name} />
      <div className="server-body tight-stack">
        <div className="server-title cluster">
          <h3>
            <ServerName name={name} />
          </h3>
          <ServerStatus state={state} />
          {!editing && (
            <div className="server-actions push-end">
              {button("Edit", () => action.run(openEditor))}
              {button("Log", () => showServerLog(name))}
              {!disabled && button("Restart", () => action.run(() => rpc({ type: "restartServer", name })))}
              {button(disabled ? "Enable" : "Disable", () =>
                action.run(() => rpc({ type: "enableServer", name, enabled: disabled })),
              )}
              {button("Remove", () => setRemoving(true))}
            </div>
          )}
        </div>
        {!editing && <code className="small muted">{showInvisible(address)}</code>}
        <ServerFacts server={server} />
        <SignInStatus server={server} />
        {action.error && <Notice tone="error">{action.error.message}</Notice>}
        <EditServer name={name} />
      </div>
      {removing && <RemoveServer name={name} onClose={() => setRemoving(false)} />}
    </li>
  );
}
