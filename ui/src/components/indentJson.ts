/** Deeper levels share the last indent, or a text of brackets alone would grow with the square of its length. */
const MAX_DEPTH = 16;

/** The index after the string that opens at `start`, or the end of a text that was cut inside it. */
function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

/** Changes only the spaces between tokens. Parsing would round numbers, reorder keys and fail on a cut text. */
export function indentJson(text: string): string {
  if (!/^\s*[[{]/.test(text)) return text;
  const tokens = /[^ \t\r\n"{}[\],:]+|[^ \t\r\n]/g;
  let indented = "";
  let depth = 0;
  let previous = "";
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    if (match[0] === '"') tokens.lastIndex = Math.min(text.length, endOfString(text, match.index));
    const token = text.slice(match.index, tokens.lastIndex);
    const opened = previous === "{" || previous === "[";
    const closes = token === "}" || token === "]";
    if (opened) depth++;
    if (closes) depth = Math.max(0, depth - 1);
    if (opened !== closes || previous === ",") indented += `\n${"  ".repeat(Math.min(depth, MAX_DEPTH))}`;
    indented += token === ":" ? ": " : token;
    previous = token;
  }
  return indented;
}

function afterSpaces(text: string, start: number): number {
  let at = start;
  while (text.charCodeAt(at) <= 32) at++;
  return at;
}

/** Whether two texts differ only in the spaces between their tokens. It stops at the first difference. */
export function isSameJson(one: string, other: string): boolean {
  if (one === other) return true;
  let [at, otherAt] = [afterSpaces(one, 0), afterSpaces(other, 0)];
  while (at < one.length) {
    const token = one.slice(at, one[at] === '"' ? endOfString(one, at) : at + 1);
    if (!other.startsWith(token, otherAt)) return false;
    at = afterSpaces(one, at + token.length);
    otherAt = afterSpaces(other, otherAt + token.length);
  }
  return otherAt === other.length;
}
