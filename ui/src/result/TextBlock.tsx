import { lazy, type ReactElement, Suspense, useMemo, useState } from "react";
import type { Block } from "../api/types";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { ErrorBoundary } from "../components/ErrorBoundary";
import { LongText } from "../components/LongText";
import { canParse } from "./canParse";

const Markdown = lazy(() => import("./Markdown"));

/** Text without any of this reads the same either way. */
const ANY_MARKUP = /[*_~`#>|[]|^ *([-+=]|\d+[.)] )|https?:/m;

/** Text is shown as written, unless the server says that it is Markdown or the person asks for that. */
export function TextBlock({
  block: { type, text },
}: {
  block: Extract<Block, { type: "text" | "markdown" }>;
}): ReactElement {
  const parsable = useMemo(() => canParse(text) && ANY_MARKUP.test(text), [text]);
  const [formatted, setFormatted] = useState(parsable && type === "markdown");
  if (text === "") return <p className="muted">Empty text</p>;

  const plain = <LongText text={text} />;
  return (
    <div className="tight-stack">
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
