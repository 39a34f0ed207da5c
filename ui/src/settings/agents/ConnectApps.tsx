// The AI apps whose servers Midcall can connect.

import { type ReactElement, useCallback, useEffect, useRef, useState } from "react";
import { asHostError, rpc } from "../../api/host";
import type { AppView } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { useAction } from "../../components/useAction";
import { forgetKept, useKept } from "../../components/useKept";
import { useFocusSpot } from "../../navigation/place";
import { ConnectPreviewPanel } from "./ConnectPreviewPanel";
import "../import/Import.css";
import "./Connect.css";

interface AppRowProps {
  app: AppView;
  offersNothing: boolean;
  onChanged: () => Promise<void>;
}

function backupNote(backups: string[]): string {
  if (backups.length === 0) return "";
  return ` The ${backups.length === 1 ? "backup is" : "backups are"} ${backups.join(", ")}.`;
}

interface SpareBackupProps {
  app: string;
  path: string;
  onDeleted: () => Promise<void>;
}

function SpareBackup({ app, path, onDeleted }: SpareBackupProps): ReactElement {
  const action = useAction();
  const remove = (): void => action.run(() => rpc({ type: "deleteBackup", app, path }).then(onDeleted));
  const button = (
    <Button once size="small" aria-label={`Delete ${path}`} onClick={remove}>
      Delete
    </Button>
  );
  return (
    <Notice tone={action.error ? "error" : "warning"} action={button}>
      {action.error?.message ?? (
        <>
          Undo left a backup, with any keys that were in the settings: <code>{path}</code>
        </>
      )}
    </Notice>
  );
}

function AppRow({ app, offersNothing, onChanged }: AppRowProps): ReactElement {
  const keptUnder = `connect.${app.name}.`;
  const [open, setOpen] = useKept(`${keptUnder}open`, false);
  const [report, setReport] = useState("");
  const undo = useAction();
  const opener = useRef<HTMLButtonElement>(null);

  async function close(outcome: string): Promise<void> {
    forgetKept(keptUnder);
    opener.current?.focus();
    await onChanged();
    setReport(outcome);
  }

  function connected(backups: string[]): void {
    void close(`Restart ${app.name} for the change to take effect.${backupNote(backups)}`);
  }

  function toggle(): void {
    undo.clearError();
    setReport("");
    if (open) forgetKept(keptUnder);
    else setOpen(true);
  }

  const isIdle = app.hasGateway && offersNothing && app.connected === 0;
  const isSetUp = app.hasGateway || app.connected > 0;
  const verb = isSetUp ? "Change" : "Connect";
  return (
    <li className="connect agents-row wraps" aria-label={app.name}>
      <div className="stack">
        <div className="connect-title cluster">
          <span className="connect-facts">
            <span className="strong">
              {app.name} {isSetUp && !isIdle && <span className="badge">Uses Midcall</span>}
            </span>
            {!open && <code className="muted">{app.file}</code>}
          </span>
          {app.canUndo && !open && (
            <Button
              once
              size="small"
              onClick={() => undo.run(() => rpc({ type: "undoConnect", app: app.name }).then(close))}
            >
              Undo
            </Button>
          )}
          <Button once ref={opener} size="small" aria-expanded={open} onClick={toggle}>
            {open ? "Close" : verb}
          </Button>
        </div>
        {app.error !== null && !open && <Notice tone="warning">{app.error}</Notice>}
        {isIdle && !open && (
          <Notice>
            {app.name} gets no tools from Midcall yet. Switch a server on below, or press Change to connect the servers
            that {app.name} has.
          </Notice>
        )}
        {!open &&
          app.spareBackups.map((path) => (
            <SpareBackup key={path} app={app.name} path={path} onDeleted={() => close("The backup is deleted.")} />
          ))}
        {undo.error && <Notice tone="error">{undo.error.message}</Notice>}
        {open && (
          <ConnectPreviewPanel
            app={app.name}
            keptUnder={keptUnder}
            onConnected={connected}
            onCancel={() => void close("")}
          />
        )}
      </div>
      <p className="small" role="status">
        {report}
      </p>
    </li>
  );
}

/** `offersNothing` says that plain `midcall gateway` has no server to give. */
export function ConnectApps({ offersNothing }: { offersNothing: boolean }): ReactElement {
  const [apps, setApps] = useState<AppView[]>([]);
  const [failure, setFailure] = useState<string | null>(null);
  // A row stays in its list when connecting makes the app's folder.
  const [found, setFound] = useState<string[] | null>(null);

  const load = useCallback(async (): Promise<void> => {
    try {
      const loaded = await rpc({ type: "listApps" });
      setApps(loaded);
      setFound((before) => before ?? loaded.filter(({ installed }) => installed).map(({ name }) => name));
      setFailure(null);
    } catch (error) {
      setFailure(asHostError(error).message);
    }
  }, []);
  useEffect(() => void load(), [load]);
  const heading = useRef<HTMLHeadingElement>(null);
  useFocusSpot("connectApp", () => {
    heading.current?.focus();
    heading.current?.scrollIntoView({ block: "center" });
  });

  const [showsOthers, setShowsOthers] = useKept("connect.showsOthers", false);

  const rows = (isFound: boolean): ReactElement[] =>
    apps
      .filter(({ name }) => found?.includes(name) === isFound)
      .map((app) => <AppRow key={app.name} app={app} offersNothing={offersNothing} onChanged={load} />);
  const [here, others] = [rows(true), rows(false)];
  return (
    <>
      <h3 ref={heading} tabIndex={-1} className="section-label">
        Connect an AI app
      </h3>
      {failure && <Notice tone="error">{failure}</Notice>}
      {here.length > 0 && (
        <ul className="panel plain-list divided" aria-label="Apps on this computer">
          {here}
        </ul>
      )}
      {others.length > 0 && (
        <details
          className="connect-others"
          open={showsOthers || here.length === 0}
          onToggle={(event) => setShowsOthers(event.currentTarget.open)}
        >
          <summary className="small muted">Apps that were not found on this computer</summary>
          <ul className="panel plain-list divided" aria-label="Other apps">
            {others}
          </ul>
        </details>
      )}
    </>
  );
}
