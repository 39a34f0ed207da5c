// A server's message, as plain text of any length.

import { memo, type ReactElement, useMemo } from "react";
import { useGradualCount } from "../components/useGradualCount";

const MAX_HEADLINE = 140;
/** A short line with a blank one under it. */
const TITLED = /^.{1,56}\r?\n\r?\n/;
const PIECE_LENGTH = 4000;
const PIECES_PER_FRAME = 16;

/** The start of a message, on one line. */
export function summarize(message: string): string {
  return message.trimStart().slice(0, MAX_HEADLINE).replace(/\s+/g, " ");
}

/** Cuts after a line break where it can, so that the pieces look like one text. */
function cut(text: string): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length; ) {
    let piece = text.slice(start, start + PIECE_LENGTH);
    if (start + piece.length < text.length) {
      const end = piece.lastIndexOf("\n") + 1 || piece.lastIndexOf(" ") + 1;
      piece = end ? piece.slice(0, end) : piece.replace(/[\ud800-\udbff]$/, "");
    }
    pieces.push(piece);
    start += piece.length;
  }
  return pieces;
}

function LongMessage({ id, text }: { id: string; text: string }): ReactElement {
  const pieces = useMemo(() => cut(text), [text]);
  const mounted = useGradualCount(pieces.length, 1, PIECES_PER_FRAME);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="message message-long verbatim" aria-label="The server's message" tabIndex={0}>
      {pieces.slice(0, mounted).map((piece, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the pieces never move
        <p key={at} id={at === 0 ? id : undefined}>
          {piece}
        </p>
      ))}
    </section>
  );
}

export const Message = memo(function Message({ id, text }: { id: string; text: string }): ReactElement | null {
  if (!text) return null;
  const lines = text.length > 600 ? Number.POSITIVE_INFINITY : text.split("\n").length;
  if (lines > 8) return <LongMessage id={id} text={text} />;
  const isHeadline = lines === 1 && text.length <= MAX_HEADLINE;
  const look = isHeadline ? "message-headline" : TITLED.test(text) ? "message-titled" : "";
  return (
    <p id={id} className={`message verbatim ${look}`}>
      {text}
    </p>
  );
});
