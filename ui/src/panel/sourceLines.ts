// Turns the stack of a bundled panel into places in its author's files.

import { isIgnored, originalPositionFor, sourceContentFor, TraceMap } from "@jridgewell/trace-mapping";

/** `PanelSession` has put this word in place of the frame's address. Engines differ in the rest of a line. */
const POSITION = /\bpanel:(\d+):(\d+)\)?$/gm;
const MOST_LINES = 8;
const LONGEST_CODE = 160;

export interface SourceLine {
  /** Such as "src/panel.tsx:12:9". */
  place: string;
  code: string;
}

/** The function that it returns leaves out libraries and the SDK. Throws for a map that cannot be read. */
export function sourceLinesBy(sourceMap: string): (stack: string) => SourceLine[] {
  const map = new TraceMap(sourceMap);
  function lineAt([, line, column]: RegExpExecArray): SourceLine[] {
    // A stack counts columns from 1, and a map from 0.
    const found = originalPositionFor(map, {
      line: Math.max(1, Number(line)),
      column: Math.max(0, Number(column) - 1),
    });
    if (found.source === null || isIgnored(map, found.source)) return [];
    const code = sourceContentFor(map, found.source)?.split("\n")[found.line - 1] ?? "";
    return [{ place: `${found.source}:${found.line}:${found.column + 1}`, code: code.trim().slice(0, LONGEST_CODE) }];
  }
  return (stack) => [...stack.matchAll(POSITION)].flatMap(lineAt).slice(0, MOST_LINES);
}
