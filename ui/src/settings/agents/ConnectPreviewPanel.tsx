import { FolderPlus } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { onReply, rpc } from "../../api/host";
import type { ConnectPreview, ConnectWishes } from "../../api/types";
import { Button } from "../../components/Button";
import { RetryNotice } from "../../components/RetryNotice";
import { Spinner } from "../../components/Spinner";
import { useAction } from "../../components/useAction";
import { useKept } from "../../components/useKept";
import { ConnectFileChoices } from "./ConnectFileChoices";

interface ConnectPreviewProps {
  app: string;
  /** What the keys of its work in progress start with. */
  keptUnder: string;
  /** Gets the paths of the backups that were made. */
  onConnected: (backups: string[]) => void;
  onCancel: () => void;
}

function nextStep(app: string, { files }: ConnectPreview): string {
  const servers = files.flatMap((file) => file.servers);
  if (servers.every((server) => server.isGateway && !server.connected))
    return `${app} has no servers yet. Add one there and connect again, or offer it a server that you keep in Midcall.`;
  if (servers.some((server) => server.connected))
    return "There is nothing to change. Untick a server to disconnect it.";
  return "Tick the servers that you want to connect.";
}

/** Shows what would change in an app's settings, and makes exactly that change. */
export function ConnectPreviewPanel({ app, keptUnder, onConnected, onCancel }: ConnectPreviewProps): ReactElement {
  const [wishes, setWishes] = useKept<ConnectWishes>(`${keptUnder}wishes`, { folders: [], ticks: {} });
  const [shown, setShown] = useState<{ wishes: ConnectWishes; preview: ConnectPreview } | null>(null);
  const [refusal, setRefusal] = useState<string | null>(null);
  const action = useAction();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);

  useEffect(() => {
    const reply = rpc({ type: "previewConnect", app, wishes });
    return onReply(reply, (preview) => setShown({ wishes, preview }), setRefusal);
  }, [app, wishes]);

  function look(change: (before: ConnectWishes) => Partial<ConnectWishes>): void {
    action.clearError();
    setRefusal(null);
    setWishes((before) => ({ ...before, ...change(before) }));
  }

  async function addProject(): Promise<void> {
    const folder = await rpc({ type: "chooseProject" });
    if (folder !== null) look(({ folders }) => ({ folders: [...folders, folder] }));
  }

  const preview = shown?.preview;
  const hasChange = preview?.files.some((file) => file.diff.length > 0) ?? false;
  const failure = refusal ?? action.error?.message;
  return (
    <div className="stack">
      <div>
        <h4 ref={heading} tabIndex={-1}>
          Which servers should ask in Midcall?
        </h4>
        <p className="small muted">They stay in {app}, under the same names and with the same approval settings.</p>
      </div>
      {!preview && !failure && <Spinner />}
      {preview?.files.map((file) => (
        <ConnectFileChoices
          key={file.path}
          app={app}
          file={file}
          ticks={wishes.ticks}
          onTick={(key, ticked) => look(({ ticks }) => ({ ticks: { ...ticks, [key]: ticked } }))}
        />
      ))}
      {preview && !hasChange && <p className="muted">{nextStep(app, preview)}</p>}
      {failure && <RetryNotice message={failure} label="Check again" onRetry={() => look(() => ({}))} />}
      <div className="cluster">
        {preview && hasChange && (
          <Button
            once
            variant="primary"
            // Until the preview has caught up with the ticks, it is not the change that the person means.
            disabled={shown.wishes !== wishes}
            onClick={() => action.run(() => rpc({ type: "connectApp", id: preview.id }).then(onConnected))}
          >
            Apply
          </Button>
        )}
        <Button once variant="quiet" onClick={onCancel}>
          Cancel
        </Button>
        {preview?.hasProjects && (
          <Button once className="push-end" onClick={() => action.run(addProject)}>
            <FolderPlus size={14} aria-hidden />
            Add a project folder
          </Button>
        )}
      </div>
    </div>
  );
}
