import type { ReactElement } from "react";
import { useHost } from "../api/store";
import type { CallState, CallView, Progress } from "../api/types";
import { ServerName } from "../components/ServerName";
import { type Status, StatusLabel } from "../components/StatusLabel";
import { CLOCK, duration } from "../components/time";
import { useNow } from "../components/useNow";
import { questionOf } from "./questionOf";

function statusOf(state: CallState): Status {
  if (state.type === "running" && state.asking) return "asking";
  return state.type === "done" && state.result.isError ? "toolError" : state.type;
}

export function CallStatus({ call }: { call: CallView }): ReactElement {
  const now = useNow(call.endedAt === null);
  const status = statusOf(call.state);
  const isInDoubt = useHost((host) => status === "asking" && questionOf(call, host.questions)?.isCallUnknown);
  const elapsed = Math.max(0, (call.endedAt ?? now) - call.startedAt);
  return (
    <>
      <StatusLabel status={isInDoubt ? "mayBeAsking" : status} />
      <span className="call-time truncate small muted">
        Call {call.id} · {duration(elapsed, call.endedAt !== null)} · {CLOCK.format(call.startedAt)}
        {call.client !== null && (
          <>
            {" "}
            · called by <ServerName name={call.client} />
          </>
        )}
      </span>
    </>
  );
}

export function CallProgress({ progress: { done, total, message } }: { progress: Progress }): ReactElement {
  const measured = done !== null && total !== null && total > 0;
  return (
    <div className="call-progress">
      {measured && <progress aria-label="Progress" value={done} max={total} />}
      <span className="small muted truncate" dir="auto">
        {message?.slice(0, 500)}
      </span>
      <span className="small muted">
        {done?.toLocaleString()}
        {measured && ` of ${total.toLocaleString()}`}
      </span>
    </div>
  );
}
