// What is waiting, then what ended and why.

import { memo, type ReactElement, type ReactNode } from "react";
import { useHost } from "../api/store";
import type { EndedQuestion, Outcome, QuestionView } from "../api/types";
import { Button } from "../components/Button";
import { ClientName } from "../components/ClientName";
import { EmptyState } from "../components/EmptyState";
import { ServerAvatar } from "../components/ServerAvatar";
import { ServerName } from "../components/ServerName";
import { WEEKDAY_TIME } from "../components/time";
import { useGradualCount } from "../components/useGradualCount";
import { DeclineAll } from "./DeclineAll";
import { showQuestion } from "./dialogState";
import { setbackOf } from "./EarlierAnswer";
import { summarize } from "./Message";
import { RunAgain } from "./RunAgain";
import { TypedText } from "./TypedText";
import "./QuestionsScreen.css";

const ROWS_PER_FRAME = 40;
const OUTCOMES: Record<Outcome["type"], string> = {
  answered: "Not sent yet",
  sent: "Sent",
  accepted: "Answered",
  declined: "Declined",
  cancelled: "Cancelled",
  withdrawn: "Withdrawn",
  refused: "Refused",
  notSent: "Not sent",
  unsure: "May have arrived",
};
const ON_ITS_WAY: Partial<Record<Outcome["type"], string>> = {
  answered: "Midcall will send it when the call is ready, for example once its other questions are answered.",
  sent: "The server has not confirmed it yet.",
};

interface RowProps {
  server: string;
  tool: string | null;
  summary: string;
  at: number;
  /** Which call it is, and whose. */
  origin?: ReactNode;
  reason?: string;
  /** Goes under the text. */
  more?: ReactNode;
  children: ReactNode;
}

function Row({ server, tool, summary, at, origin, reason, more, children }: RowProps): ReactElement {
  return (
    <li className="questions-row">
      <ServerAvatar name={server} />
      <div>
        <p className="truncate">
          <bdi>{summary || "No message"}</bdi>
        </p>
        <p className="muted small truncate">
          <ServerName name={server} /> ·{" "}
          {tool && (
            <>
              <ServerName name={tool} /> ·{" "}
            </>
          )}
          {WEEKDAY_TIME.format(at)}
          {origin}
        </p>
        {reason && <p className="questions-reason small verbatim">{reason}</p>}
        {more}
      </div>
      {children}
    </li>
  );
}

const WaitingRow = memo(function WaitingRow({ question }: { question: QuestionView }): ReactElement {
  const summary = summarize(question.message);
  const setback = setbackOf(question);
  const { call, client } = question;
  const origin = (
    <>
      {call !== null && ` · Call ${call}`}
      {client && " · for "}
      {client && <ClientName client={client} />}
    </>
  );
  return (
    <Row server={question.server} tool={question.tool} summary={summary} at={question.askedAt} origin={origin}>
      {setback && (
        <span className="questions-outcome" data-outcome="lost">
          {setback}
        </span>
      )}
      <Button aria-label={`Answer: ${summary}`} onClick={() => showQuestion(question.id)}>
        Answer
      </Button>
    </Row>
  );
});

const EndedRow = memo(function EndedRow({ ended }: { ended: EndedQuestion }): ReactElement {
  const { id, server, tool, summary, endedAt, outcome, answeredBy, hasText } = ended;
  const reason = "reason" in outcome ? outcome.reason : undefined;
  return (
    <Row
      server={server}
      tool={tool}
      summary={summary}
      at={endedAt}
      reason={reason ?? ON_ITS_WAY[outcome.type]}
      more={
        <>
          {outcome.type === "withdrawn" && <RunAgain ended={ended} />}
          {hasText && <TypedText id={id} />}
        </>
      }
    >
      {answeredBy === "standing" && <span className="questions-outcome">Standing answer</span>}
      <span className="questions-outcome" data-outcome={reason === undefined ? outcome.type : "lost"}>
        {OUTCOMES[outcome.type]}
      </span>
    </Row>
  );
});

export function QuestionsScreen({ onGoToTools }: { onGoToTools: () => void }): ReactElement {
  const waiting = useHost((host) => host.questions);
  const ended = useHost((host) => host.ended);
  const mounted = useGradualCount(Math.max(waiting.length, ended.length), ROWS_PER_FRAME, ROWS_PER_FRAME);
  const servers = [...new Set(waiting.map((question) => question.server))];
  return (
    <div className="questions">
      <h1>Questions</h1>
      {waiting.length === 0 ? (
        <div className="questions-empty">
          <EmptyState title="Nothing is waiting" action={<Button onClick={onGoToTools}>Go to Tools</Button>}>
            When a tool needs something from you, it pauses and asks here.
          </EmptyState>
        </div>
      ) : (
        <>
          <div className="questions-heading">
            <h2 className="section-label">Waiting</h2>
            {servers.map((server) => (
              <DeclineAll key={server} server={server} />
            ))}
          </div>
          <ul className="panel plain-list divided" aria-label="Waiting">
            {waiting.slice(0, mounted).map((question) => (
              <WaitingRow key={question.id} question={question} />
            ))}
          </ul>
        </>
      )}
      {ended.length > 0 && (
        <>
          <div className="questions-heading">
            <h2 className="section-label">Earlier</h2>
          </div>
          <ul className="panel plain-list divided" aria-label="Earlier">
            {ended
              .toReversed()
              .slice(0, mounted)
              .map((one) => (
                <EndedRow key={one.id} ended={one} />
              ))}
          </ul>
        </>
      )}
    </div>
  );
}
