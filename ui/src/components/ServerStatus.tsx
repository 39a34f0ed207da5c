import type { ReactElement } from "react";
import type { ServerState } from "../api/types";
import "./ServerStatus.css";

const LABELS: Record<ServerState["type"], string> = {
  connected: "Connected",
  connecting: "Connecting",
  disabled: "Disabled",
  failed: "Failed",
  needsFolder: "Needs a folder",
  needsSignIn: "Needs sign-in",
};

/** A dot and a word. When `terse`, a connected server shows only its dot, so that trouble stands out. */
export function ServerStatus({ state, terse = false }: { state: ServerState; terse?: boolean }): ReactElement {
  return (
    <span className="server-status" data-state={state.type}>
      <span className={terse && state.type === "connected" ? "visually-hidden" : undefined}>{LABELS[state.type]}</span>
    </span>
  );
}
