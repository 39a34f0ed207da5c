// The small entries of a conversation.

import type { ReactElement } from "react";
import type { ChatEntry } from "../api/types";
import { Button } from "../components/Button";
import { LongText } from "../components/LongText";
import { Notice } from "../components/Notice";
import { RawText } from "../components/RawText";
import { StatusLabel } from "../components/StatusLabel";
import { showSettings } from "../navigation/place";
import { showOnly, useIsShown } from "../question/dialogState";

/** Brings back a question that was put off. */
export function AnswerButton({ id, label }: { id: number; label: string }): ReactElement | null {
  if (useIsShown(id)) return null;
  return (
    <Button variant="primary" size="small" onClick={() => showOnly(id)}>
      {label}
    </Button>
  );
}

export function AgentQuestion({ entry }: { entry: Extract<ChatEntry, { type: "question" }> }): ReactElement {
  return (
    <div className="chat-question panel cluster">
      <LongText text={entry.message} firstLength={500} />
      <div className="cluster push-end">
        {entry.waiting === null ? (
          <span className="badge">{entry.outcome}</span>
        ) : (
          <>
            <StatusLabel status="asking" />
            <AnswerButton id={entry.waiting} label="Answer" />
          </>
        )}
      </div>
    </div>
  );
}

export function AgentState({ json }: { json: string }): ReactElement {
  return (
    <div className="tight-stack">
      <h3 className="section-label">The agent’s state</h3>
      <RawText text={json} what="state" />
    </div>
  );
}

export function TurnNote({ entry }: { entry: Extract<ChatEntry, { type: "note" }> }): ReactElement {
  if (!entry.isFailure) return <p className="small muted">{entry.text}</p>;
  const toSettings = entry.text.includes("Settings > Chat") && (
    <Button size="small" onClick={() => showSettings("chat")}>
      Open Settings
    </Button>
  );
  return (
    <Notice tone="error" action={toSettings}>
      {entry.text}
    </Notice>
  );
}
