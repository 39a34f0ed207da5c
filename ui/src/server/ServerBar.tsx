// What an author does with a running server: restart it, and have it restarted when its files change.

import { RotateCw } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useEffectEvent } from "react";
import { askAuthor } from "../api/author";
import { rpc } from "../api/host";
import type { ServerView, WatchView } from "../api/types";
import { Button } from "../components/Button";
import { hasCommandKey } from "../components/keys";
import { Notice } from "../components/Notice";
import { showInvisible } from "../components/ServerName";
import { ServerStatus } from "../components/ServerStatus";
import { Switch } from "../components/Switch";
import { useAction } from "../components/useAction";
import "./ServerBar.css";

const RESTART_KEY = "F5";
const WATCH_LABEL = "Restart when its files change";

/** It also works while a question is open, whose draft the host keeps. */
function useRestartKey(restart: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== RESTART_KEY || hasCommandKey(event) || event.altKey || event.shiftKey) return;
    event.preventDefault();
    if (!event.repeat) restart();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown, { capture: true });
    return () => window.removeEventListener("keydown", onKeyDown, { capture: true });
  }, []);
}

function Watched({ watch, onChoose }: { watch: WatchView; onChoose: () => void }): ReactElement {
  return (
    <p className="server-watched small muted">
      {watch.watched.length > 0 && `Watching ${showInvisible(watch.watched.join("; "))}. `}
      {watch.warning && <span className="server-watch-warning">{showInvisible(watch.warning)} </span>}
      <button type="button" className="text-button" onClick={onChoose}>
        {watch.watched.length > 0 ? "Change folder" : "Choose a folder"}
      </button>
    </p>
  );
}

/** `children` come first, and say which server it is. */
export function ServerBar({ server, children }: { server: ServerView; children: ReactNode }): ReactElement {
  const { name, state, watch } = server;
  const action = useAction();
  const isEnabled = state.type !== "disabled";
  const restart = (): void => {
    if (isEnabled) action.run(() => rpc({ type: "restartServer", name }));
  };
  useRestartKey(restart);
  const hasFiles = !server.isRemote && server.demo === null;

  return (
    <div className="server-bar tight-stack">
      <div className="cluster">
        {children}
        <ServerStatus state={state} terse />
        {isEnabled && (
          <div className="cluster push-end">
            {(hasFiles || watch) && (
              // biome-ignore lint/a11y/noLabelWithoutControl: the switch is one
              <label className="server-watch small">
                <Switch
                  label={WATCH_LABEL}
                  on={watch !== null}
                  onChange={(enabled) => action.run(() => askAuthor({ type: "watchServer", server: name, enabled }))}
                />
                {WATCH_LABEL}
              </label>
            )}
            <Button once variant="quiet" size="small" aria-keyshortcuts={RESTART_KEY} onClick={restart}>
              <RotateCw size={13} aria-hidden />
              {server.isRemote ? "Reconnect" : "Restart"}
              <span className="keys" aria-hidden>
                {RESTART_KEY}
              </span>
            </Button>
          </div>
        )}
      </div>
      {state.type === "failed" && watch && watch.watched.length > 0 && (
        <p className="server-failure small">
          {showInvisible(state.cause)} See its log. It starts again when you save a fix.
        </p>
      )}
      {watch && (
        <Watched
          watch={watch}
          onChoose={() => action.run(() => askAuthor({ type: "chooseWatchedFolder", server: name }))}
        />
      )}
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </div>
  );
}
