// A server's stderr, log messages and frames, as they come.

import { ArrowDown } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { askAuthor } from "../api/author";
import type { ServerLogKind, ServerLogLine } from "../api/types";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";
import { type LogGroup, navigate, usePlace } from "../navigation/place";
import { asText, LogLine } from "./LogLine";
import { useFollowing } from "./useFollowing";
import { useServerLog } from "./useServerLog";
import "./ServerLog.css";

const GROUPS: Array<[LogGroup, string]> = [
  ["output", "Stderr"],
  ["messages", "Messages"],
  ["frames", "Frames"],
];

/** Midcall's own lines are always shown. */
const GROUP_OF: Record<ServerLogKind, LogGroup | null> = {
  stderr: "output",
  stdout: "output",
  message: "messages",
  sent: "frames",
  received: "frames",
  status: null,
};

const SAME_MOMENT_MS = 1000;

function continues(before: ServerLogLine | undefined, line: ServerLogLine): boolean {
  return GROUP_OF[line.kind] === "output" && before?.kind === line.kind && line.at - before.at < SAME_MOMENT_MS;
}

function Filter({ shown }: { shown: LogGroup[] }): ReactElement {
  const toggle = (group: LogGroup): void =>
    navigate({ logGroups: shown.includes(group) ? shown.filter((other) => other !== group) : [...shown, group] });
  return (
    <fieldset className="log-filter" aria-label="Kinds of line">
      {GROUPS.map(([group, label]) => (
        <button key={group} type="button" aria-pressed={shown.includes(group)} onClick={() => toggle(group)}>
          {label}
        </button>
      ))}
    </fieldset>
  );
}

export function ServerLog({ server }: { server: string }): ReactElement {
  const { lines, hasLostLines, error } = useServerLog(server);
  const groups = usePlace("logGroups");
  const shown = useMemo(() => {
    const isShown = (group: LogGroup | null): boolean => group === null || groups.includes(group);
    return (lines ?? []).filter(({ kind }) => isShown(GROUP_OF[kind]));
  }, [lines, groups]);
  const text = useMemo(() => shown.map(asText).join("\n"), [shown]);
  const clearing = useAction();
  const { view, follows, follow, onScroll } = useFollowing(shown);

  const trouble = error ?? clearing.error?.message;
  return (
    <div className="server-log">
      <div className="log-tools cluster">
        <Filter shown={groups} />
        <div className="log-actions push-end">
          {!follows && (
            <Button variant="quiet" size="small" onClick={follow}>
              <ArrowDown size={13} aria-hidden />
              Follow
            </Button>
          )}
          <CopyButton text={text} what="log" />
          <Button
            variant="quiet"
            size="small"
            aria-label="Clear log"
            onClick={() => clearing.run(() => askAuthor({ type: "clearServerLog", server }))}
          >
            Clear
          </Button>
        </div>
      </div>
      {trouble && <Notice tone="error">{trouble}</Notice>}
      <div
        ref={view}
        className="server-log-lines mono"
        role="log"
        aria-label={`Log of ${server}`}
        aria-live="off"
        translate="no"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        tabIndex={0}
        onScroll={onScroll}
      >
        {hasLostLines && <p className="log-remark muted">Older lines were dropped.</p>}
        {shown.map((line, index) => (
          <LogLine key={line.id} line={line} continues={continues(shown[index - 1], line)} />
        ))}
        {lines && shown.length === 0 && (
          <p className="log-remark muted">Nothing to show yet. Run a tool, or restart the server.</p>
        )}
      </div>
    </div>
  );
}
