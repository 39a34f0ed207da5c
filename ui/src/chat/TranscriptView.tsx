// The entries of the open conversation, and what can be done at its end.

import { ArrowDown, RotateCw } from "lucide-react";
import { memo, type ReactElement } from "react";
import { askChat } from "../api/chat";
import type { ChatEntry } from "../api/types";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { Spinner } from "../components/Spinner";
import { useAction } from "../components/useAction";
import { AgentQuestion, AgentState, TurnNote } from "./asides";
import { CallEntry } from "./CallEntry";
import { Reply } from "./Reply";
import { useTranscript } from "./transcript";
import { UserMessage } from "./UserMessage";
import { useScrolling } from "./useScrolling";
import "./Entries.css";

interface EntryProps {
  id: string;
  position: number;
  entry: ChatEntry;
  isLatest: boolean;
  /** Set for the message that can be rewritten, to whom it would go. */
  rewriteFor: string | undefined;
}

const Entry = memo(function Entry({ id, position, entry, isLatest, rewriteFor }: EntryProps): ReactElement {
  switch (entry.type) {
    case "user":
      return <UserMessage id={id} text={entry.text} rewriteFor={rewriteFor} />;
    case "reply":
      return <Reply text={entry.text} reasoning={entry.reasoning} />;
    case "call":
      return <CallEntry call={entry.call} conversation={id} position={position} isLatest={isLatest} />;
    case "question":
      return <AgentQuestion entry={entry} />;
    case "state":
      return <AgentState json={entry.json} />;
    case "note":
      return <TurnNote entry={entry} />;
  }
});

function waitsByItself(entry: ChatEntry | undefined): boolean {
  if (entry?.type === "question") return entry.waiting !== null;
  return entry?.type === "call" && ["queued", "running"].includes(entry.call.stage.type);
}

export function TranscriptView({ id, provider }: { id: string; provider: string | undefined }): ReactElement {
  const { entries, first, turn, isOpened } = useTranscript();
  const lastMessage = entries.findLastIndex(({ type }) => type === "user");
  const { scroller, content, isAway, goToEnd, readMore } = useScrolling(first, first + lastMessage, lastMessage >= 0);
  const retrying = useAction();
  const isRunning = turn.type === "running";

  return (
    <div className="transcript">
      <div
        ref={scroller}
        className="transcript-scroller"
        role="log"
        aria-label="Conversation"
        aria-busy={isRunning}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it
        tabIndex={0}
      >
        <div ref={content} className="chat-column transcript-entries">
          {first > 0 && (
            <Button variant="quiet" size="small" onClick={readMore}>
              Show earlier messages
            </Button>
          )}
          {entries.map((entry, at) => (
            <Entry
              // biome-ignore lint/suspicious/noArrayIndexKey: an entry is known by its position
              key={first + at}
              id={id}
              position={first + at}
              entry={entry}
              isLatest={at > lastMessage}
              rewriteFor={at === lastMessage && !isRunning ? provider : undefined}
            />
          ))}
          <div className="transcript-end small muted">
            {isRunning && (turn.status !== null || !waitsByItself(entries.at(-1))) && (
              <p className="cluster">
                <Spinner />
                {turn.status ?? "Working…"}
              </p>
            )}
            {isOpened && !isRunning && provider !== undefined && (
              <Button
                once
                variant={entries.at(-1)?.type === "note" ? "secondary" : "quiet"}
                size="small"
                onClick={() => retrying.run(() => askChat({ type: "retry", id, provider }))}
              >
                <RotateCw size={13} aria-hidden />
                Retry
              </Button>
            )}
          </div>
          {retrying.error && <Notice tone="error">{retrying.error.message}</Notice>}
        </div>
      </div>
      {isAway && (
        <Button size="small" className="transcript-to-end" onClick={goToEnd}>
          <ArrowDown size={13} aria-hidden />
          Latest
        </Button>
      )}
    </div>
  );
}
