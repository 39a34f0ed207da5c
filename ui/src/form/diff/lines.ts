// Compares two texts line by line, and then word by word within what changed.

import { diffArrays, diffWordsWithSpace } from "diff";

export interface Piece {
  text: string;
  changed: boolean;
}

export type DiffLine = { kind: "kept" | "removed" | "added"; pieces: Piece[] } | { kind: "skipped"; count: number };

/** Finding the shortest diff takes time that grows with the square of its length. */
const MOST_CHANGED_LINES = 400;
const MOST_CHANGED_WORDS = 100;
const MOST_COMPARED_CHARACTERS = 20_000;
const CONTEXT_LINES = 3;
const CONTEXT_CHARACTERS = 200;

function whole(kind: "kept" | "removed" | "added", lines: string[]): DiffLine[] {
  return lines.map((text) => ({ kind, pieces: [{ text, changed: false }] }));
}

function linesOf(kind: "removed" | "added", pieces: Piece[]): DiffLine[] {
  const lines: Piece[][] = [[]];
  for (const { text, changed } of pieces) {
    for (const [at, part] of text.split("\n").entries()) {
      if (at > 0) lines.push([]);
      if (part) lines.at(-1)?.push({ text: part, changed });
    }
  }
  return lines.map((line) => ({ kind, pieces: line }));
}

/** Leaves out most of what two very long texts have in common at each end. */
function aroundChange(before: string, after: string): [string, string] {
  if (before.length + after.length <= MOST_COMPARED_CHARACTERS) return [before, after];
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [start, rest] = [Math.max(0, head - CONTEXT_CHARACTERS), Math.max(0, tail - CONTEXT_CHARACTERS)];
  const cut = (text: string): string => {
    const edge = (at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at);
    return `${start > 0 ? "…" : ""}${text.slice(edge(start), edge(text.length - rest))}${rest > 0 ? "…" : ""}`;
  };
  return [cut(before), cut(after)];
}

function replaced(removed: string[], added: string[]): DiffLine[] {
  const [before, after] = aroundChange(removed.join("\n"), added.join("\n"));
  const isComparable = before && after && before.length + after.length <= MOST_COMPARED_CHARACTERS;
  const words = isComparable ? diffWordsWithSpace(before, after, { maxEditLength: MOST_CHANGED_WORDS }) : undefined;
  if (!words) return [...whole("removed", removed), ...whole("added", added)];
  const without = (other: "added" | "removed"): Piece[] =>
    words.filter((word) => !word[other]).map((word) => ({ text: word.value, changed: word.added || word.removed }));
  return [...linesOf("removed", without("added")), ...linesOf("added", without("removed"))];
}

/** Leaves a few lines beside each change. */
function kept(lines: string[], isFirst: boolean, isLast: boolean): DiffLine[] {
  const [head, tail] = [isFirst ? 0 : CONTEXT_LINES, isLast ? 0 : CONTEXT_LINES];
  const count = lines.length - head - tail;
  if (count <= CONTEXT_LINES) return whole("kept", lines);
  return [
    ...whole("kept", lines.slice(0, head)),
    { kind: "skipped", count },
    ...whole("kept", lines.slice(head + count)),
  ];
}

/** A carriage return is shown unless both texts end every line with one. */
function split(before: string, after: string): [string[], string[]] {
  const lineEnd = [before, after].some((text) => /(^|[^\r])\n/.test(text)) ? "\n" : "\r\n";
  const lines = (text: string): string[] => (text === "" ? [] : text.split(lineEnd));
  return [lines(before), lines(after)];
}

/** Texts that differ too much to compare are shown whole, as removed and added. */
export function diffLines(before: string, after: string): DiffLine[] {
  const [old, fresh] = split(before, after);
  const changes = diffArrays(old, fresh, { maxEditLength: MOST_CHANGED_LINES });
  if (!changes) return [...whole("removed", old), ...whole("added", fresh)];
  return changes.flatMap(({ value, added, removed }, at) => {
    const next = changes[at + 1];
    if (removed) return replaced(value, next?.added ? next.value : []);
    if (added) return changes[at - 1]?.removed ? [] : whole("added", value);
    return kept(value, at === 0, next === undefined);
  });
}
