import { CircleAlert, CircleCheck, CircleSlash, MessageCircleQuestion } from "lucide-react";
import type { ReactElement } from "react";
import type { CallState, CallView, Progress } from "../api/types";
import { ServerName } from "../components/ServerName";
import { Spinner } from "../components/Spinner";
import { useNow } from "../components/useNow";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

function describe(state: CallState): { label: string; tone: string; icon: ReactElement } {
  const alert = <CircleAlert size={14} aria-hidden />;
  switch (state.type) {
    case "running":
      return state.asking
        ? { label: "Waiting for your answer", tone: "asking", icon: <MessageCircleQuestion size={14} aria-hidden /> }
        : { label: "Running", tone: "plain", icon: <Spinner /> };
    case "done":
      return state.result.isError
        ? { label: "The tool reported an error", tone: "bad", icon: alert }
        : { label: "Done", tone: "good", icon: <CircleCheck size={14} aria-hidden /> };
    case "failed":
      return { label: "Failed", tone: "bad", icon: alert };
    case "stopped":
      return { label: "Stopped", tone: "plain", icon: <CircleSlash size={14} aria-hidden /> };
  }
}

function duration(milliseconds: number, ended: boolean): string {
  const seconds = Math.floor(milliseconds / 1000);
  if (ended && seconds < 1) return `${milliseconds} ms`;
  if (ended && seconds < 10) return `${(Math.floor(milliseconds / 100) / 10).toLocaleString()} s`;
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function CallStatus({ call }: { call: CallView }): ReactElement {
  const { label, tone, icon } = describe(call.state);
  const now = useNow(call.endedAt === null);
  const elapsed = Math.max(0, (call.endedAt ?? now) - call.startedAt);
  return (
    <>
      <span className="call-status" data-tone={tone} role="status">
        {icon}
        {label}
      </span>
      <span className="call-time truncate small muted">
        {duration(elapsed, call.endedAt !== null)} · {CLOCK.format(call.startedAt)}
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
