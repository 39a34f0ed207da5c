// Which servers' answers are shared, and what has not arrived yet.

import { type ReactElement, useId } from "react";
import type { SyncStatus, WaitingChange } from "../../api/types";
import { Button } from "../../components/Button";
import { Notice } from "../../components/Notice";
import { ServerName } from "../../components/ServerName";
import { CLOCK } from "../../components/time";
import { useAction } from "../../components/useAction";
import { colonAfter, OneLine } from "../../form/Summary";
import { SharedServerRow } from "./SharedServerRow";
import { askSync } from "./useSyncStatus";

const PROGRESS = "sharing-progress";

function counted(count: number, one: string, many: string): string {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}

function summaryOf({ waitingInAll, syncedAt, trouble }: SyncStatus): string {
  const last = syncedAt === null ? "" : ` Last checked at ${CLOCK.format(syncedAt)}.`;
  if (waitingInAll > 0) return `${counted(waitingInAll, "change has", "changes have")} not arrived yet.${last}`;
  if (trouble !== null) return `Nothing is waiting to be sent.${last}`;
  return syncedAt === null ? "Checking…" : `Everything has arrived.${last}`;
}

function WaitingRow({ change }: { change: WaitingChange }): ReactElement {
  const { server, what, trouble } = change;
  return (
    <li className="memory-row">
      <div>
        <p className="memory-value">
          {what.type === "answer" ? (
            <>
              <span className="muted">
                <ServerName name={what.label} />
                {colonAfter(what.label)}
              </span>
              <OneLine text={what.text} />
            </>
          ) : (
            `Withdraw ${counted(what.answers, "earlier value", "earlier values")} from the service`
          )}
        </p>
        <p className="small muted">
          <ServerName name={server} /> · {trouble ?? "Waiting to be sent"}
        </p>
      </div>
    </li>
  );
}

function Progress({ status }: { status: SyncStatus }): ReactElement {
  const { trouble, waiting, waitingInAll, ignored } = status;
  const syncing = useAction();
  return (
    <>
      <div id={PROGRESS} className="cluster">
        <p className="small muted" role="status">
          {syncing.pending ? "Syncing…" : summaryOf(status)}
        </p>
        <Button size="small" className="push-end" onClick={() => syncing.run(() => askSync({ type: "syncNow" }))}>
          Sync now
        </Button>
      </div>
      {syncing.error && <Notice tone="error">{syncing.error.message}</Notice>}
      {trouble !== null && (
        <Notice tone="warning">{trouble} Your answers are safe on this computer, and Midcall will try again.</Notice>
      )}
      {waiting.length > 0 && (
        <ul className="panel plain-list divided" aria-label="Not arrived yet">
          {waiting.map((change) => (
            <WaitingRow key={change.id} change={change} />
          ))}
          {waitingInAll > waiting.length && (
            <li className="memory-row small muted">And {(waitingInAll - waiting.length).toLocaleString()} more</li>
          )}
        </ul>
      )}
      {ignored > 0 && (
        <p className="small muted">
          Midcall ignores {counted(ignored, "record", "records")} at the service that did not pass its checks. The
          service may have merged or rewritten {ignored === 1 ? "it" : "them"}.
        </p>
      )}
    </>
  );
}

/** For the top of the page, since the details are far below. */
export function SharingTrouble({ status }: { status: SyncStatus }): ReactElement | null {
  if (status.trouble === null) return null;
  const show = (): void => document.getElementById(PROGRESS)?.scrollIntoView({ block: "start" });
  return (
    <Notice
      tone="warning"
      action={
        <Button size="small" onClick={show}>
          Show why
        </Button>
      }
    >
      Shared memory is not syncing.
    </Notice>
  );
}

export function Sharing({ status }: { status: SyncStatus }): ReactElement {
  const { servers, waitingInAll, waitingElsewhere } = status;
  const heading = useId();
  return (
    <section className="stack" aria-labelledby={heading}>
      <h3 id={heading} className="section-label">
        Sharing by server
      </h3>
      <p className="small muted">
        {servers.length === 0 && "Add a server, and you can share its answers here. "}
        What you edit or forget for a shared server changes on your other computers too. Answers that belong to a
        project’s folder, and those to wrapped servers, stay on this computer.
      </p>
      {servers.length > 0 && (
        <ul className="panel plain-list divided" aria-labelledby={heading}>
          {servers.map((server) => (
            <SharedServerRow key={server.name} server={server} />
          ))}
        </ul>
      )}
      {(waitingInAll > 0 || servers.some(({ on, canShare }) => on && canShare)) && <Progress status={status} />}
      {waitingElsewhere > 0 && (
        <p className="small muted">
          {counted(waitingElsewhere, "change is", "changes are")} held for the user or service that you had before, in
          case you go back.
        </p>
      )}
    </section>
  );
}
