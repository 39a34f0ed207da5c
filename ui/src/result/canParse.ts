// The Markdown parser cannot be interrupted, and its time grows with the square of the number of marks in a paragraph.

const MARKS = /\*+|_+|~+|[[\]<>]|[-+.)][ \t]/g;
const MAX_MARKS = 1000;
const MAX_LINES = 2000;
const MAX_LENGTH = 50_000;

export function canParse(text: string): boolean {
  if (text.length > MAX_LENGTH || text.split("\n").length > MAX_LINES) return false;
  const marks = text.split(/\n\r?\n/).map((paragraph) => paragraph.match(MARKS)?.length ?? 0);
  return Math.hypot(...marks) <= MAX_MARKS;
}
