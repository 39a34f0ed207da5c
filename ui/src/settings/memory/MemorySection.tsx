// All that Midcall remembers, and for which servers it does.

import { type ReactElement, useEffect, useId, useRef, useState } from "react";
import { rpc } from "../../api/host";
import type { MemoryFilter, MemoryServer, SyncStatus } from "../../api/types";
import { Button } from "../../components/Button";
import { Confirm } from "../../components/Confirm";
import { EmptyState } from "../../components/EmptyState";
import { Notice } from "../../components/Notice";
import { RetryNotice } from "../../components/RetryNotice";
import { ServerName } from "../../components/ServerName";
import { useAction } from "../../components/useAction";
import { forgetKept, useKept } from "../../components/useKept";
import { Account } from "./Account";
import { MemoryFilters } from "./MemoryFilters";
import { EDITS_KEPT_UNDER, editsKeptUnder, MemoryRow } from "./MemoryRow";
import { MemoryServerRow } from "./MemoryServerRow";
import { SetAsideList } from "./SetAside";
import { Sharing, SharingTrouble } from "./Sharing";
import { useMemoryPage } from "./useMemoryPage";
import { useSyncStatus } from "./useSyncStatus";
import { countAnswers } from "./wording";
import "./Memory.css";

const FIRST_PAGE = 10;
const NEXT_PAGE = 50;
const NO_FILTER: MemoryFilter = { query: "", server: null };

interface ConfirmForgetProps {
  /** Without it, everything is forgotten. */
  server: MemoryServer | null;
  total: number;
  sync: SyncStatus | null;
  onClose: () => void;
}

function ConfirmForget({ server, total, sync, onClose }: ConfirmForgetProps): ReactElement {
  const isShared = sync?.servers.some(({ name, on }) => on && (!server || (name === server.name && !server.wrapped)));
  const run = (): Promise<unknown> =>
    rpc({
      type: "forget",
      what: server ? { type: "server", name: server.name, wrapped: server.wrapped } : { type: "everything" },
    }).then(() => forgetKept(server ? editsKeptUnder(server.name) : EDITS_KEPT_UNDER));
  return (
    <Confirm
      title={
        server ? (
          <>
            Forget all answers to <ServerName name={server.name} />?
          </>
        ) : (
          "Forget everything?"
        )
      }
      confirm={{ label: "Forget", danger: true, run }}
      onClose={onClose}
    >
      <p>
        This removes {countAnswers(server?.entries ?? total)} that you saved, including standing answers, and the
        unsaved ones since Midcall started. It also removes the values of {server ? "this server's" : "all"} calls from
        Activity. You cannot undo it.
      </p>
      {isShared && <p>Shared answers are also forgotten on your other computers.</p>}
    </Confirm>
  );
}

export function MemorySection(): ReactElement {
  const [filter, setFilter] = useKept("memory.filter", NO_FILTER);
  const [limit, setLimit] = useKept("memory.limit", FIRST_PAGE);
  const { page, failure, retry } = useMemoryPage(filter, limit);
  const sync = useSyncStatus();
  const [forgetting, setForgetting] = useState<{ server: MemoryServer | null } | null>(null);
  const [exportedTo, setExportedTo] = useState<string | null>(null);
  const exporting = useAction();
  const list = useRef<HTMLDivElement>(null);
  const heading = useId();
  const serversHeading = useId();
  const { servers = [], entries = [], total: matching = 0 } = page ?? {};
  const total = servers.reduce((sum, server) => sum + server.entries, 0);

  function changeFilter(next: MemoryFilter): void {
    setFilter(next);
    setLimit(FIRST_PAGE);
    setExportedTo(null);
  }

  // A filter with no control left to undo it would hide the next answers.
  const serverHasGone = filter.server !== null && !servers.some(({ name }) => name === filter.server);
  const isStranded = page !== null && (serverHasGone || (total === 0 && filter !== NO_FILTER));
  useEffect(() => {
    if (isStranded) changeFilter(NO_FILTER);
  });

  /** For when the button that has the focus is about to go. */
  const keepFocusNear = (): void => list.current?.focus({ preventScroll: true });

  async function exportMatching(): Promise<void> {
    setExportedTo(null);
    setExportedTo(await rpc({ type: "exportMemory", filter }));
  }

  return (
    <section className="stack" aria-labelledby={heading}>
      <h2 id={heading}>Memory</h2>
      <p className="small muted">
        When the same call asks the same question again, Midcall fills in the answers that you chose to remember. Other
        earlier answers are only offered. It never passes an answer to another server, and never submits unless you
        chose “Always use this answer”.
      </p>
      {sync && <SharingTrouble status={sync} />}
      {failure && <RetryNotice message={failure} onRetry={retry} />}
      {total > 0 && <MemoryFilters filter={filter} servers={servers} onChange={changeFilter} />}
      <div ref={list} className="panel" tabIndex={-1} hidden={!page}>
        {total === 0 && (
          <EmptyState title="Nothing is remembered">
            Tick “Remember these answers” in a form, and its values appear here.
          </EmptyState>
        )}
        {total > 0 && matching === 0 && (
          <EmptyState
            title="No answer matches"
            action={
              <Button
                onClick={() => {
                  keepFocusNear();
                  changeFilter(NO_FILTER);
                }}
              >
                Show all answers
              </Button>
            }
          >
            Try fewer letters, or another server.
          </EmptyState>
        )}
        {entries.length > 0 && (
          <ul className="plain-list divided" aria-label="Remembered answers">
            {entries.map((entry) => (
              <MemoryRow key={`${entry.id.lasting} ${entry.id.row}`} entry={entry} onLeaving={keepFocusNear} />
            ))}
          </ul>
        )}
      </div>
      <div className="cluster" hidden={!page}>
        <p className="small muted" role="status">
          {entries.length < matching && `${entries.length.toLocaleString()} of `}
          {total > 0 && countAnswers(matching)}
        </p>
        {entries.length < matching && (
          <Button size="small" onClick={() => setLimit(limit + NEXT_PAGE)}>
            Show more answers
          </Button>
        )}
        <Button
          size="small"
          className="push-end"
          disabled={matching === 0}
          onClick={() => exporting.run(exportMatching)}
        >
          {matching < total ? "Export these" : "Export"}
        </Button>
        <Button size="small" onClick={() => setForgetting({ server: null })}>
          Forget everything
        </Button>
      </div>
      {exporting.error && <Notice tone="error">{exporting.error.message}</Notice>}
      <div className="memory-exported" role="status">
        {exportedTo && (
          <Notice>
            Exported to <code>{exportedTo}</code>
          </Notice>
        )}
      </div>
      <SetAsideList />
      {servers.length > 0 && (
        <>
          <h3 id={serversHeading} className="section-label">
            Memory by server
          </h3>
          <ul className="panel plain-list divided" aria-labelledby={serversHeading}>
            {servers.map((server) => (
              <MemoryServerRow
                key={`${server.wrapped} ${server.name}`}
                server={server}
                onForget={() => setForgetting({ server })}
              />
            ))}
          </ul>
        </>
      )}
      <Account />
      {sync?.hasAccount && <Sharing status={sync} />}
      {forgetting && (
        <ConfirmForget server={forgetting.server} total={total} sync={sync} onClose={() => setForgetting(null)} />
      )}
    </section>
  );
}
