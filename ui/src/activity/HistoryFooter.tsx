// What concerns the whole history: how much of it is kept, exporting it, and clearing it.

import { Download, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { rpc } from "../api/host";
import type { ActivityFilter, ActivityPage } from "../api/types";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { Notice } from "../components/Notice";
import { Switch } from "../components/Switch";
import { useAction } from "../components/useAction";
import { useExport } from "../components/useExport";
import { counted } from "./words";

const KEEP_LABEL = "Save full call details";

interface HistoryFooterProps {
  page: ActivityPage;
  filter: ActivityFilter;
  filtered: boolean;
}

export function HistoryFooter({ page, filter, filtered }: HistoryFooterProps): ReactElement {
  const { calls, caps, keepsValues, servers } = page;
  const [confirming, setConfirming] = useState<"clear" | "stopKeeping" | null>(null);
  const keep = useAction();
  const exported = useExport(() => rpc({ type: "exportActivity", id: null, filter }));
  const keepValues = (enabled: boolean): Promise<unknown> => rpc({ type: "keepActivityValues", enabled });

  return (
    <section className="history-footer tight-stack" aria-label="History">
      {exported.outcome}
      {keep.error && <Notice tone="error">{keep.error.message}</Notice>}
      <div className="cluster">
        {/* biome-ignore lint/a11y/noLabelWithoutControl: the switch is its control */}
        <label className="history-keep">
          <Switch
            label={KEEP_LABEL}
            on={keepsValues}
            onChange={(on) => (on ? keep.run(() => keepValues(true)) : setConfirming("stopKeeping"))}
          />
          {KEEP_LABEL}
        </label>
        <Button once size="small" className="push-end" disabled={calls.length === 0} onClick={exported.start}>
          <Download size={13} aria-hidden />
          {filtered ? "Export matches" : "Export all"}
        </Button>
        <Button once size="small" disabled={servers.length === 0} onClick={() => setConfirming("clear")}>
          <Trash2 size={13} aria-hidden />
          Clear
        </Button>
      </div>
      <p className="small muted">
        Calls stay for {counted(caps.days, "day")}, up to {counted(caps.calls, "call")} and{" "}
        {caps.mebibytes.toLocaleString()} MiB.{" "}
        {keepsValues
          ? "New calls are kept in full, with secrets masked."
          : "After a restart, only an outline of each remains."}
      </p>
      {confirming === "clear" && (
        <Confirm
          title="Clear the history?"
          confirm={{ label: "Clear history", danger: true, run: () => rpc({ type: "clearActivity" }) }}
          onClose={() => setConfirming(null)}
        >
          <p>
            Every call that has ended is deleted{filtered && ", also those that your search hides"}. Remembered answers
            stay.
          </p>
        </Confirm>
      )}
      {confirming === "stopKeeping" && (
        <Confirm
          title="Stop keeping frames and values?"
          confirm={{ label: "Stop and delete", danger: true, run: () => keepValues(false) }}
          onClose={() => setConfirming(null)}
        >
          <p>The frames and values on disk are deleted. The outline of each call stays.</p>
        </Confirm>
      )}
    </section>
  );
}
