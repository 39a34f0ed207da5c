// Shows an author the console, the errors and the answers of a panel in development.

import type { ReactElement } from "react";
import { useStore } from "zustand";
import { Notice } from "../components/Notice";
import type { AuthorLog, Entry } from "./authorLog";
import "./PanelLog.css";

const RAW_STACK_LINES = 8;

function Said({ entry: { report, lines } }: { entry: Entry }): ReactElement {
  const trace = lines.map(({ place, code }) => `${place}\n  ${code}`).join("\n");
  switch (report.type) {
    case "fault":
      return <Notice tone="error">The panel failed. {report.fault}</Notice>;
    case "error": {
      const stack = trace || report.stack.split("\n", RAW_STACK_LINES).join("\n");
      return (
        <Notice tone="error">
          {report.message}
          {stack && <pre className="panel-log-detail muted">{stack}</pre>}
        </Notice>
      );
    }
    case "console":
      return (
        <div className="panel-log-line" data-level={report.level}>
          {report.level !== "error" && lines[0] && <span className="panel-log-place muted">{lines[0].place}</span>}
          <pre>{report.text}</pre>
          {report.level === "error" && trace && <pre className="panel-log-detail muted">{trace}</pre>}
        </div>
      );
    default: {
      const errors = report.type === "invalid" ? report.errors : [];
      return (
        <Notice tone={errors.length > 0 ? "warning" : "info"}>
          <strong>{errors.length > 0 ? "Invalid answer" : "Valid answer"}</strong>
          {errors.map(({ field, message }) => `\n${field ? `${field}: ` : ""}${message}`)}
          <pre className="panel-log-detail">{report.result}</pre>
        </Notice>
      );
    }
  }
}

interface PanelLogProps {
  log: AuthorLog;
  /** Stands in for an empty log. Without one, an empty log is not shown. */
  hint?: string;
  /** For a place that says already why the panel failed. */
  withoutFault?: boolean;
}

export function PanelLog({ log, hint, withoutFault = false }: PanelLogProps): ReactElement | null {
  const entries = useStore(log).filter(({ report }) => !(withoutFault && report.type === "fault"));
  if (entries.length === 0 && !hint) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="panel-log" role="log" aria-label="Console, answers and errors" tabIndex={0}>
      <div className="panel-log-entries">
        {entries.length === 0 && <p className="muted small">{hint}</p>}
        {entries.map((entry) => (
          <Said key={entry.number} entry={entry} />
        ))}
      </div>
    </div>
  );
}
