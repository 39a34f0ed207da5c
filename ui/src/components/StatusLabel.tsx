import { CircleAlert, CircleCheck, CircleDashed, CircleSlash, MessageCircleQuestion } from "lucide-react";
import type { ReactElement } from "react";
import type { ActivityStatus } from "../api/types";
import { Spinner } from "./Spinner";
import "./StatusLabel.css";

export type Status = ActivityStatus | "asking" | "mayBeAsking" | "reviewing" | "queued" | "notRun" | "declined";

const ALERT = <CircleAlert size={14} aria-hidden />;
const SLASH = <CircleSlash size={14} aria-hidden />;
const DASHED = <CircleDashed size={14} aria-hidden />;
const ASKING = <MessageCircleQuestion size={14} aria-hidden />;

export const STATUSES: Record<Status, { label: string; tone: string; icon: ReactElement }> = {
  running: { label: "Running", tone: "plain", icon: <Spinner /> },
  asking: { label: "Waiting for your answer", tone: "asking", icon: ASKING },
  mayBeAsking: { label: "May be waiting for your answer", tone: "asking", icon: ASKING },
  reviewing: { label: "Waiting for your review", tone: "asking", icon: ASKING },
  done: { label: "Done", tone: "good", icon: <CircleCheck size={14} aria-hidden /> },
  toolError: { label: "The tool reported an error", tone: "bad", icon: ALERT },
  failed: { label: "Failed", tone: "bad", icon: ALERT },
  stopped: { label: "Stopped", tone: "plain", icon: SLASH },
  notRun: { label: "Not run", tone: "plain", icon: SLASH },
  declined: { label: "Declined", tone: "plain", icon: SLASH },
  queued: { label: "Waiting for its turn", tone: "plain", icon: DASHED },
  unfinished: { label: "Unfinished", tone: "plain", icon: DASHED },
};

/** How a call stands. A change is announced. */
export function StatusLabel({ status }: { status: Status }): ReactElement {
  const { label, tone, icon } = STATUSES[status];
  return (
    <span className="call-status" data-tone={tone} role="status">
      {icon}
      {label}
    </span>
  );
}

/** The icon alone, for a row that names the status in its text. */
export function StatusIcon({ status }: { status: Status }): ReactElement {
  const { tone, icon } = STATUSES[status];
  return (
    <span className="call-status" data-tone={tone}>
      {icon}
    </span>
  );
}
