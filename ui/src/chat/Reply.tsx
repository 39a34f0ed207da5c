import { type ReactElement, useEffect, useEffectEvent, useMemo, useState } from "react";
import { CopyButton } from "../components/CopyButton";
import { ErrorBoundary } from "../components/ErrorBoundary";
import { LongText } from "../components/LongText";
import { canParse } from "../result/canParse";
import Markdown from "../result/Markdown";

const SHORTEST_PAUSE_MS = 50;
const CHARACTERS_PER_MS = 40;

/** Each drawing parses the whole reply, so a longer one is drawn less often while it streams. */
function usePaced(text: string): string {
  const [shown, setShown] = useState(text);
  const isBehind = shown !== text;
  const catchUp = useEffectEvent(() => setShown(text));
  useEffect(() => {
    if (!isBehind) return undefined;
    const timer = setTimeout(
      catchUp,
      shown === "" ? 0 : SHORTEST_PAUSE_MS + Math.min(shown.length / CHARACTERS_PER_MS, 1000),
    );
    return () => clearTimeout(timer);
  }, [isBehind, shown]);
  return shown;
}

export function Reply(props: { text: string; reasoning: string }): ReactElement | null {
  const [text, reasoning] = [usePaced(props.text), usePaced(props.reasoning)];
  const isParsable = useMemo(() => canParse(text), [text]);
  const hasText = text.trim() !== "";
  if (!hasText && reasoning.trim() === "") return null;
  const plain = <LongText text={text} firstLength={100_000} />;
  return (
    <div className="chat-reply tight-stack">
      <h3 className="visually-hidden">Reply</h3>
      {reasoning.trim() !== "" && (
        <details className="small muted">
          <summary>Reasoning</summary>
          <LongText text={reasoning} />
        </details>
      )}
      {hasText && (
        <>
          <ErrorBoundary fallback={() => plain}>{isParsable ? <Markdown text={text} /> : plain}</ErrorBoundary>
          <CopyButton text={props.text} what="reply" />
        </>
      )}
    </div>
  );
}
