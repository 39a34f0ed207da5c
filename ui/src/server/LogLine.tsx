import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, type ReactElement, useState } from "react";
import type { ServerLogKind, ServerLogLine } from "../api/types";
import { RawText } from "../components/RawText";
import { showInvisible } from "../components/ServerName";

/** More than fits in a row. */
const PREVIEW_LENGTH = 300;
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const SERIOUS_LEVELS = ["error", "critical", "alert", "emergency"];

const LABELS: Record<ServerLogKind, string> = {
  stderr: "stderr",
  stdout: "stdout",
  message: "message",
  sent: "sent",
  received: "received",
  status: "Midcall",
};

const visible = (text: string): string => text.replace(/[^\n\t]+/g, showInvisible);

const withLogger = ({ logger, text }: ServerLogLine): string => (logger === null ? text : `${logger}: ${text}`);

/** For the clipboard. */
export function asText(line: ServerLogLine): string {
  const isOutput = line.kind === "stderr" || line.kind === "stdout";
  return isOutput ? line.text : `[${line.level ?? LABELS[line.kind]}] ${withLogger(line)}`;
}

function Frame({ text }: { text: string }): ReactElement {
  const [open, setOpen] = useState(false);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <details className="log-frame" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Chevron size={12} aria-hidden />
        <span className="truncate">{showInvisible(text.slice(0, PREVIEW_LENGTH).replace(/\s+/g, " "))}</span>
      </summary>
      {open && <RawText json text={text} what="frame" />}
    </details>
  );
}

interface LogLineProps {
  line: ServerLogLine;
  /** It goes on from the line before, as in a traceback, and needs no time or label. */
  continues: boolean;
}

export const LogLine = memo(function LogLine({ line, continues }: LogLineProps): ReactElement {
  const { at, kind, level, text } = line;
  const tone = SERIOUS_LEVELS.includes(level ?? "") ? "error" : level === "warning" ? "warning" : undefined;
  return (
    <div className="log-line" data-kind={kind} data-tone={tone}>
      <span className="log-margin log-time">{continues ? "" : TIME.format(at)}</span>
      <span className="log-margin log-label truncate">{continues ? "" : showInvisible(level ?? LABELS[kind])}</span>
      {kind === "sent" || kind === "received" ? (
        <Frame text={text} />
      ) : (
        <div className="log-text">{visible(withLogger(line))}</div>
      )}
    </div>
  );
});
