import { type KeyboardEvent, type ReactElement, useLayoutEffect, useRef } from "react";
import type { ActivityRow } from "../api/types";
import { ServerName } from "../components/ServerName";
import { STATUSES, StatusIcon } from "../components/StatusLabel";
import { rowId, VirtualList } from "../components/VirtualList";
import { countsOf, outsider, shortTime } from "./words";

export const LIST_ID = "activity-list";
const ROW_HEIGHT = 48;
/** More than fits in a row. */
const MAX_LINE = 200;

function CallRow({ call }: { call: ActivityRow }): ReactElement {
  const starter = outsider(call.startedBy);
  const counts = countsOf({
    question: call.questions,
    "standing answer": call.standingAnswers,
    finding: call.findings,
  });
  return (
    <>
      <StatusIcon status={call.status} />
      <ServerName name={call.title.slice(0, MAX_LINE)} className="truncate" />
      <span className="small muted">{shortTime(call.startedAt)}</span>
      <span className="history-row-facts truncate small muted">
        <ServerName name={call.target.server} />
        {starter !== null && (
          <>
            {" · "}
            <ServerName name={starter.slice(0, MAX_LINE)} />
          </>
        )}
        {counts.map((count) => ` · ${count}`)}
      </span>
      <span className="visually-hidden">{STATUSES[call.status].label}</span>
    </>
  );
}

/** Away from the top, new calls do not move the rows that are being read. */
function useSteadyScroll(calls: ActivityRow[]): void {
  const newest = useRef(calls[0]?.id);
  useLayoutEffect(() => {
    const added = calls.findIndex(({ id }) => id === newest.current);
    newest.current = calls[0]?.id;
    const list = document.getElementById(LIST_ID);
    if (list && added > 0 && list.scrollTop > 0) list.scrollTop += added * ROW_HEIGHT;
  }, [calls]);
}

interface CallListProps {
  calls: ActivityRow[];
  active: number | null;
  onPick: (row: number) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

export function CallList({ calls, active, onPick, onKeyDown }: CallListProps): ReactElement {
  useSteadyScroll(calls);
  return (
    <VirtualList
      id={LIST_ID}
      className="finder-list history-list"
      tabIndex={0}
      aria-label="Calls"
      aria-activedescendant={rowId(LIST_ID, active)}
      count={calls.length}
      rowHeight={ROW_HEIGHT}
      maxHeight={Math.max(screen.height, innerHeight)}
      active={active}
      activeKey={active === null ? null : calls[active]?.id}
      isSelected={(row) => row === active}
      onPick={(row) => {
        onPick(row);
        document.getElementById(LIST_ID)?.focus({ preventScroll: true });
      }}
      onKeyDown={onKeyDown}
    >
      {(row) => calls[row] && <CallRow call={calls[row]} />}
    </VirtualList>
  );
}
