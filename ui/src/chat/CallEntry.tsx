// A tool call in a conversation, with its arguments, its questions and its result.

import { Link2, MessageCircleQuestion } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useHost } from "../api/store";
import type { Block, ChatCallStage, ChatCallView } from "../api/types";
import { ArgumentList } from "../components/ArgumentList";
import { Button } from "../components/Button";
import { LongText } from "../components/LongText";
import { RawText } from "../components/RawText";
import { ServerName } from "../components/ServerName";
import { type Status, StatusLabel } from "../components/StatusLabel";
import { type ResourceLinkBlock, Result } from "../result/Result";
import { CallProgress } from "../tools/CallStatus";
import { questionOf } from "../tools/questionOf";
import { AnswerButton } from "./asides";
import { CallPage, type CallPlace } from "./CallPage";
import "../tools/CallCard.css";

/** In characters. More would push the conversation out of sight, so it scrolls by itself. */
const LONG_TEXT = 4000;

function isLong(block: Block): boolean {
  return "text" in block && (block.text?.length ?? 0) > LONG_TEXT;
}

function statusOf(stage: ChatCallStage): Status {
  return stage.type === "done" && stage.result.isError ? "toolError" : stage.type;
}

function renderLink({ title, uri }: ResourceLinkBlock): ReactElement {
  return (
    <div className="call-link">
      <Link2 size={14} className="call-link-icon muted" aria-hidden />
      <div className="call-link-text">
        <ServerName name={title} />
        {uri !== title && <ServerName name={uri} className="small muted" />}
      </div>
    </div>
  );
}

function Outcome({ stage }: { stage: ChatCallStage }): ReactElement | null {
  switch (stage.type) {
    case "done": {
      const result = <Result result={stage.result} renderLink={renderLink} />;
      if (!stage.result.blocks.some(isLong) && (stage.result.structured?.length ?? 0) <= LONG_TEXT) return result;
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <div className="chat-long-result stack" tabIndex={0}>
          {result}
        </div>
      );
    }
    case "failed":
      return <LongText text={stage.message} />;
    case "notRun":
      return <LongText text={stage.reason} />;
    case "declined":
      return stage.note === null ? null : <LongText text={`Your note: ${stage.note}`} />;
    case "unfinished":
      return <p>No result came. The tool may have run, so check its effects before you repeat it.</p>;
    default:
      return null;
  }
}

export function CallEntry({ call, ...place }: CallPlace & { call: ChatCallView }): ReactElement {
  const { stage, title, server, asked, argumentsJson } = call;
  const id = stage.type === "running" ? stage.call : null;
  const live = useHost((host) => (id === null ? undefined : host.calls.find((other) => other.id === id)));
  const question = useHost(({ questions }) => {
    if (id === null) return undefined;
    return live ? questionOf(live, questions) : questions.find((other) => other.call === id);
  });
  const [showsJson, setShowsJson] = useState(false);
  const waitsFor = question?.body.type === "review" ? "reviewing" : question?.isCallUnknown ? "mayBeAsking" : "asking";

  return (
    <article className="call chat-call panel" aria-label={`Call of ${title}`}>
      <div className="call-header cluster">
        <h3 className="truncate" title={call.tool}>
          <ServerName name={title} />
        </h3>
        {server !== null && <ServerName name={server} className="small muted truncate" />}
        {call.isEdited && <span className="badge">Edited by you</span>}
        <div className="cluster push-end">
          <StatusLabel status={question ? waitsFor : statusOf(stage)} />
          {question && <AnswerButton id={question.id} label={question.body.type === "review" ? "Review" : "Answer"} />}
          {argumentsJson !== "{}" && (
            <Button variant="quiet" size="small" aria-pressed={showsJson} onClick={() => setShowsJson(!showsJson)}>
              JSON<span className="visually-hidden"> of the arguments</span>
            </Button>
          )}
        </div>
      </div>
      {!showsJson && <ArgumentList shown={call.arguments} />}
      <div className="call-body stack">
        {showsJson && <RawText text={argumentsJson} what="arguments" json />}
        {asked.map((message, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a tool may ask the same thing twice
          <p key={at} className="chat-asked small muted">
            <MessageCircleQuestion size={14} aria-hidden />
            <span className="wraps" dir="auto">
              Asked you: {message}
            </span>
          </p>
        ))}
        {live?.state.type === "running" && live.state.progress && <CallProgress progress={live.state.progress} />}
        <Outcome stage={stage} />
        {stage.type === "done" && stage.isCut && (
          <p className="small muted">This result is too long for the model, which got only its start.</p>
        )}
        {stage.type === "done" && server !== null && (
          <CallPage {...place} call={call} server={server} resultJson={stage.resultJson} />
        )}
      </div>
    </article>
  );
}
