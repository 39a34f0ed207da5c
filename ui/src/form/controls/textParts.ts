// A text area lays out all of its text again for each key, so a very long text is edited a part at a time.

const PART = { characters: 10_000, lines: 250 };
/** A text up to this size is shown whole. A part may grow to it, too. */
const WHOLE = { characters: 50_000, lines: 2000 };

/** Where `size` ends when it starts at `start`: after a line, or else after a word. */
function endOf(text: string, start: number, size: typeof PART): number {
  const piece = text.slice(start, start + size.characters);
  const breaks = /\r\n?|\n/g;
  let end = 0;
  for (let line = 0; breaks.test(piece); line++) {
    if (line === size.lines) return start + end;
    end = breaks.lastIndex;
  }
  if (start + piece.length === text.length) return text.length;
  const at = start + (end || piece.lastIndexOf(" ") + 1 || piece.length);
  const splitsPair = text.startsWith("\r\n", at - 1) || (text.codePointAt(at - 1) ?? 0) > 0xffff;
  return splitsPair ? at + 1 : at;
}

export function isTooLong(text: string): boolean {
  return endOf(text, 0, WHOLE) < text.length;
}

/** Where each part starts. */
export function partStarts(text: string): number[] {
  const starts = [0];
  if (!isTooLong(text)) return starts;
  for (let at = endOf(text, 0, PART); at < text.length; at = endOf(text, at, PART)) starts.push(at);
  return starts;
}

export interface Parts {
  text: string;
  starts: number[];
  /** The index of the part on the screen. */
  shown: number;
}

/** Shows the part that holds `offset`. */
export function partsOf(text: string, offset: number): Parts {
  const starts = partStarts(text);
  return { text, starts, shown: starts.findLastIndex((start) => start <= offset) };
}

export function shownPart({ text, starts, shown }: Parts): string {
  return text.slice(starts[shown], starts[shown + 1]);
}

/** The other parts keep their text, so that nothing moves while the person types. */
export function withPart(parts: Parts, part: string): Parts {
  const { text, starts, shown } = parts;
  const growth = part.length - shownPart(parts).length;
  return {
    text: text.slice(0, starts[shown]) + part + text.slice(starts[shown + 1] ?? text.length),
    starts: starts.map((start, index) => (index > shown ? start + growth : start)),
    shown,
  };
}
