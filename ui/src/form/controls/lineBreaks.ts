// A text area turns every CR LF and CR into LF. These keep the breaks that the server wrote.

export function hasLineBreak(text: string): boolean {
  return /[\r\n]/.test(text);
}

export function asShown(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Applies the edit that turned `asShown(original)` into `edited` to the original itself. */
export function keepLineBreaks(original: string, edited: string): string {
  if (!original.includes("\r")) return edited;
  const breaks = original.match(/\r\n?|\n/g) ?? [];
  const before = original.split(/\r\n?|\n/);
  const after = edited.split("\n");
  let firstChanged = 0;
  while (firstChanged < breaks.length && before[firstChanged] === after[firstChanged]) firstChanged++;
  // Breaks above the edit count from the top and the others from the bottom. New ones copy their neighbour.
  const added = after.length - before.length;
  const breakAfter = (line: number): string =>
    breaks[line < firstChanged ? line : Math.max(firstChanged, line - added)] ?? breaks.at(-1) ?? "\n";
  const restored = after.map((text, line) => (line < after.length - 1 ? text + breakAfter(line) : text)).join("");
  // A lone CR that came to stand before an LF would read as one break.
  return asShown(restored) === edited ? restored : edited;
}
