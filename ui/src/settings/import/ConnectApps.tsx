// The apps that Midcall can add its gateway to.

import { type ReactElement, useCallback, useEffect, useRef, useState } from "react";
import { asHostError, rpc } from "../../api/host";
import type { AppView } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { useAction } from "../../components/useAction";
import { ConnectPreviewPanel } from "./ConnectPreviewPanel";
import "./Import.css";

function AppRow({ app, onChanged }: { app: AppView; onChanged: () => Promise<void> }): ReactElement {
  const [open, setOpen] = useState(false);
  const [report, setReport] = useState("");
  const undo = useAction();
  const opener = useRef<HTMLButtonElement>(null);

  async function close(outcome: string): Promise<void> {
    setOpen(false);
    opener.current?.focus();
    await onChanged();
    setReport(outcome);
  }

  function connected(backup: string | null): void {
    void close(`Restart ${app.name} to use Midcall.${backup === null ? "" : ` The backup is ${backup}.`}`);
  }

  function toggle(): void {
    undo.clearError();
    setReport("");
    setOpen(!open);
  }

  return (
    <li className="connect agents-row" aria-label={app.name}>
      <div className="stack">
        <div className="connect-title cluster">
          <span className="connect-facts">
            <span className="agents-name">
              {app.name} {app.connected && <span className="badge">Uses Midcall</span>}
            </span>
            <code className="muted">{app.file}</code>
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
            {app.connected ? "Change" : "Connect"}
          </Button>
        </div>
        {app.error !== null && !open && <Notice tone="warning">{app.error}</Notice>}
        {undo.error && <Notice tone="error">{undo.error.message}</Notice>}
        {open && <ConnectPreviewPanel app={app.name} onConnected={connected} onCancel={() => void close("")} />}
      </div>
      <p className="small" role="status">
        {report}
      </p>
    </li>
  );
}

export function ConnectApps(): ReactElement {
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

  const rows = (isFound: boolean): ReactElement[] =>
    apps
      .filter(({ name }) => found?.includes(name) === isFound)
      .map((app) => <AppRow key={app.name} app={app} onChanged={load} />);
  const [here, others] = [rows(true), rows(false)];
  return (
    <>
      <h3 className="section-label">Connect an app</h3>
      {failure && <Notice tone="error">{failure}</Notice>}
      {here.length > 0 && (
        <ul className="panel plain-list" aria-label="Apps on this computer">
          {here}
        </ul>
      )}
      {others.length > 0 && (
        <details className="connect-others">
          <summary className="small muted">Apps that were not found on this computer</summary>
          <ul className="panel plain-list" aria-label="Other apps">
            {others}
          </ul>
        </details>
      )}
    </>
  );
}
