// Everything that a panel in development says, for its author. It is held in this page only.

import type { StoreApi } from "zustand";
import { asHostError, rpc } from "../api/host";
import type { PanelFrame } from "../api/types";
import type { Report } from "./FrameSession";
import type { SourceLine } from "./sourceLines";

const MOST_ENTRIES = 200;

export interface Entry {
  number: number;
  report: Report;
  /** Where its stack leads in the author's files. */
  lines: SourceLine[];
}

export type AuthorLog = StoreApi<Entry[]>;

async function readerFor({ frame }: PanelFrame): Promise<(stack: string) => SourceLine[]> {
  const map = await rpc({ type: "readSourceMap", frame });
  return map === null ? () => [] : (await import("./sourceLines")).sourceLinesBy(map);
}

/** React prints an error that the SDK then reports too. */
function isEchoedBy({ report }: Entry, next: Report): boolean {
  return report.type === "console" && next.type === "error" && next.stack !== "" && report.stack === next.stack;
}

/** Empties the log for a new frame, and returns the function that adds to it. */
export function startLog(log: AuthorLog, frame: PanelFrame): (report: Report) => void {
  let count = 0;
  function add(report: Report, lines: SourceLine[]): void {
    const earlier = log.getState().slice(1 - MOST_ENTRIES);
    const last = earlier.at(-1);
    if (last && isEchoedBy(last, report)) earlier.pop();
    log.setState([...earlier, { number: ++count, report, lines }], true);
  }
  log.setState([], true);
  // At once, because a frame that fails can no longer ask for its map.
  const reader = readerFor(frame).catch((failure: unknown) => {
    const { code, message } = asHostError(failure);
    if (code !== "gone") add({ type: "error", message: `The source map cannot be read: ${message}`, stack: "" }, []);
    return (): SourceLine[] => [];
  });
  return (report) => void reader.then((linesOf) => add(report, "stack" in report ? linesOf(report.stack) : []));
}
