import { Download, RotateCw } from "lucide-react";
import { type ReactElement, useState } from "react";
import { rpc } from "../api/host";
import { useHost } from "../api/store";
import type { Timeline } from "../api/types";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { CopyButton } from "../components/CopyButton";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import { useAction } from "../components/useAction";
import { useExport } from "../components/useExport";
import { NO_FILTER, showItem } from "../navigation/place";
import { KINDS } from "../tools/kinds";
import { useSaveAsTest } from "./useSaveAsTest";

export function CallActions({ timeline }: { timeline: Timeline }): ReactElement {
  const { call, command, canRunAgain } = timeline;
  const { id, target } = call;
  const hasServer = useHost((state) => state.servers.some(({ name }) => name === target.server));
  const destructive = useHost((state) =>
    state.catalogs
      .find(({ server }) => server === target.server)
      ?.items.find(({ kind, name }) => kind === target.kind && name === target.name),
  )?.destructive;
  // A tool that is not listed, as while its server connects, may be destructive too.
  const asksFirst = destructive ?? target.kind === "tool";
  const [confirming, setConfirming] = useState(false);
  const again = useAction();
  const exported = useExport(() => rpc({ type: "exportActivity", id, filter: NO_FILTER }));
  const test = useSaveAsTest(id);

  /** Tools is where a call shows its progress and can be stopped. */
  async function runAgain(): Promise<void> {
    await rpc({ type: "runActivityAgain", id });
    showItem(target);
  }

  return (
    <>
      <div className="cluster">
        {hasServer && canRunAgain && (
          <Button once size="small" onClick={() => (asksFirst ? setConfirming(true) : again.run(runAgain))}>
            <RotateCw size={13} aria-hidden />
            Run again
          </Button>
        )}
        {hasServer && !canRunAgain && (
          <Button size="small" onClick={() => showItem(target, "arguments")}>
            Open {KINDS[target.kind].label.toLowerCase()}
          </Button>
        )}
        {command !== null && <CopyButton standsAlone text={command} what="as command" />}
        {test.button}
        <Button once size="small" onClick={exported.start}>
          <Download size={13} aria-hidden />
          Export call
        </Button>
      </div>
      {command?.includes("••••••••") && (
        <p className="small muted">The copied command has •••••••• for each secret. It runs once you fill those in.</p>
      )}
      {!hasServer && (
        <p className="small muted">
          <ServerName name={target.server} /> is not in your list of servers, so Midcall cannot run this again.
        </p>
      )}
      {hasServer && !canRunAgain && timeline.hasValues && (
        <p className="small muted">
          Its arguments were not kept in full, or held a secret. Enter them to run it again.
        </p>
      )}
      {again.error && <Notice tone="error">{again.error.message}</Notice>}
      {test.outcome}
      {exported.outcome}
      {confirming && (
        <Confirm
          title={
            <>
              Run <ServerName name={call.title} /> again?
            </>
          }
          confirm={{ label: "Run again", danger: true, run: runAgain }}
          onClose={() => setConfirming(false)}
        >
          <p>
            {destructive ? "Its server marks it as destructive." : "Its server has not said what it may change."} It
            runs at once, with the same arguments.
          </p>
        </Confirm>
      )}
    </>
  );
}
