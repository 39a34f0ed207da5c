import { type ReactElement, useEffect, useId, useState } from "react";
import { rpc } from "../../api/host";
import type { LogView } from "../../api/types";
import { Button } from "../../components/Button";
import { CopyButton } from "../../components/CopyButton";
import { EmptyState } from "../../components/EmptyState";
import { Notice } from "../../components/Notice";
import { Paged } from "../../components/Paged";
import { showInvisible } from "../../components/ServerName";
import { CLOCK } from "../../components/time";
import { useAction } from "../../components/useAction";
import "./Log.css";

const PAGE_SIZE = 100;

interface Reading extends LogView {
  newestFirst: string[];
  at: number;
}

async function readLog(): Promise<Reading> {
  const log = await rpc({ type: "readLog" });
  return { ...log, newestFirst: log.text.split("\n").filter(Boolean).reverse(), at: Date.now() };
}

function Lines({ lines }: { lines: string[] }): ReactElement {
  if (lines.length === 0) {
    return (
      <div className="panel">
        <EmptyState title="The log is empty">
          If a message goes missing or something fails without an error, look here for the reason.
        </EmptyState>
      </div>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="log-lines code-box" aria-label="Lines of the log" tabIndex={0}>
      <Paged items={lines} pageSize={PAGE_SIZE} noun="lines">
        {(line, index) => (
          <p key={index} dir="ltr" translate="no">
            {showInvisible(line)}
          </p>
        )}
      </Paged>
    </section>
  );
}

export function LogSection(): ReactElement {
  const [log, setLog] = useState<Reading | null>(null);
  const read = useAction();
  const heading = useId();
  const refresh = (): void => read.run(() => readLog().then(setLog));
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is read once as the page opens
  useEffect(() => void refresh(), []);

  return (
    <section className="stack" aria-labelledby={heading}>
      <h2 id={heading}>Log</h2>
      <p className="small muted">
        The log records dropped messages and background failures. Secrets are masked, and your answers are left out.
      </p>
      <div className="cluster">
        <Button size="small" onClick={refresh}>
          Refresh
        </Button>
        {log?.text && <CopyButton standsAlone text={log.text} what="log" />}
        <p className="small muted push-end" role="status">
          {log && `${log.text && "Newest first · "}Read at ${CLOCK.format(log.at)}`}
        </p>
      </div>
      {read.error && <Notice tone="error">{read.error.message}</Notice>}
      {log && (
        <>
          <Lines key={log.at} lines={log.newestFirst} />
          <div className="entry-file cluster small muted wraps">
            <p>
              The log is kept in <code className="small">{log.path}</code>.
            </p>
            <CopyButton text={log.path} what="path of the log" />
          </div>
        </>
      )}
    </section>
  );
}
