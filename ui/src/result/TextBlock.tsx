import { lazy, type ReactElement, Suspense, useMemo, useState } from "react";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { ErrorBoundary } from "../components/ErrorBoundary";
import { LongText } from "./LongText";

const Markdown = lazy(() => import("./Markdown"));

// The parser cannot be interrupted, and its time grows with the square of the number of these marks in a paragraph.
const MARKS = /\*+|_+|~+|[[\]<>]|[-+.)][ \t]/g;
const MAX_MARKS = 1000;
const MAX_LINES = 2000;
const MAX_LENGTH = 50_000;

/** Text without any of this reads the same either way. */
const ANY_MARKUP = /[*_~`#>|[]|^ *([-+=]|\d+[.)] )|https?:/m;

const SIGNS_OF_MARKDOWN = [
  /^#{1,6} \S/m,
  /^(```|~~~)/m,
  /^ {0,3}([-*+]|\d{1,3}\.) \S.*\n {0,3}([-*+]|\d{1,3}\.) \S/m,
  /^\|? ?:?-{3,}:? ?\| ?:?-{3}/m,
  /\*\*[^\s*][^*\n]*\*\*/,
  /`[^`\n]+`/,
  /\]\(\w+:/,
  /(^|\s)https?:\/\/\S/,
];

function canParse(text: string): boolean {
  if (text.length > MAX_LENGTH || text.split("\n").length > MAX_LINES) return false;
  const marks = text.split(/\n\r?\n/).map((paragraph) => paragraph.match(MARKS)?.length ?? 0);
  return Math.hypot(...marks) <= MAX_MARKS;
}

/** The protocol does not say whether text is Markdown, so Midcall guesses and the person can overrule it. */
export function TextBlock({ text, mimeType }: { text: string; mimeType: string | null }): ReactElement {
  const parsable = useMemo(() => ANY_MARKUP.test(text) && canParse(text), [text]);
  const [formatted, setFormatted] = useState(() => {
    if (mimeType !== null) return parsable && mimeType.startsWith("text/markdown");
    return parsable && SIGNS_OF_MARKDOWN.some((sign) => sign.test(text));
  });
  if (text === "") return <p className="muted">Empty text</p>;

  const plain = <LongText text={text} />;
  return (
    <div className="result-block">
      {formatted ? (
        <ErrorBoundary fallback={() => plain}>
          <Suspense fallback={plain}>
            <Markdown text={text} />
          </Suspense>
        </ErrorBoundary>
      ) : (
        plain
      )}
      <div className="result-tools">
        <CopyButton text={text} what="text" />
        {parsable && (
          <Button variant="quiet" size="small" onClick={() => setFormatted(!formatted)}>
            {formatted ? "Show as plain text" : "Show as Markdown"}
          </Button>
        )}
      </div>
    </div>
  );
}
