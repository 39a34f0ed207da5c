import { memo, type ReactElement, useDeferredValue, useMemo } from "react";
import { LongText } from "../../components/LongText";
import { Paged } from "../../components/Paged";
import { showInvisible } from "../../components/ServerName";
import { type DiffLine, diffLines } from "./lines";
import "./TextDiff.css";

const LINES_PER_PAGE = 300;
/** A longer line is drawn a part at a time. It was too long to be compared word by word. */
const LONGEST_LINE = 20_000;
const ELEMENTS = { kept: "div", removed: "del", added: "ins" } as const;

function visible(text: string): string {
  return text.replace(/[^\t]+/g, showInvisible);
}

function Line({ line }: { line: DiffLine }): ReactElement {
  if (line.kind === "skipped") return <div className="diff-skipped">{line.count.toLocaleString()} unchanged lines</div>;
  const Element = ELEMENTS[line.kind];
  return (
    <Element className="diff-line">
      {line.pieces.map(({ text, changed }, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no identity but its place
        <span key={at} data-changed={changed || undefined}>
          {text.length > LONGEST_LINE ? <LongText text={text} firstLength={1000} layOut={visible} /> : visible(text)}
        </span>
      ))}
    </Element>
  );
}

interface Texts {
  before: string;
  after: string;
}

const Lines = memo(function Lines({ before, after }: Texts): ReactElement {
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  if (before === after) return <div className="diff-skipped">The two texts are the same.</div>;
  return (
    <Paged items={lines} pageSize={LINES_PER_PAGE} noun="lines">
      {(line, at) => <Line key={at} line={line} />}
    </Paged>
  );
});

/** It follows the texts a moment late, so that comparing them never holds up typing. */
export function TextDiff({ title, before, after }: Texts & { title: string }): ReactElement {
  return (
    <figure className="diff">
      <figcaption>{title}</figcaption>
      <div className="diff-lines mono" dir="ltr" translate="no">
        <Lines before={useDeferredValue(before)} after={useDeferredValue(after)} />
      </div>
    </figure>
  );
}
