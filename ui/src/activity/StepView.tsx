// One step of a call: what happened, in words and values.

import { MessageCircleQuestion, Play } from "lucide-react";
import { type ReactElement, type ReactNode, type Ref, useRef } from "react";
import type { ActivityRow, AnsweredBy, AskedKind, Happened, Outcome, ReviewEdit, Starter, Step } from "../api/types";
import { ClientName } from "../components/ClientName";
import { LongText } from "../components/LongText";
import { Paged } from "../components/Paged";
import { RawText } from "../components/RawText";
import { ServerName } from "../components/ServerName";
import { STATUSES, StatusIcon } from "../components/StatusLabel";
import { CLOCK, duration } from "../components/time";
import { useFocusSpot } from "../navigation/place";
import { LastOutput } from "./LastOutput";
import { StepWire } from "./StepWire";

type Question = Extract<Happened, { type: "question" }>;

const MAX_NAMES = 30;

const ASKED: Record<AskedKind, string> = {
  form: "Asked a question",
  link: "Asked to open a page",
  panel: "Asked in a panel",
  review: "Paused for your review",
  signIn: "Asked you to sign in",
  switchProtocol: "Offered to switch protocol",
  unusable: "Sent a question that cannot be shown",
};

const ANSWERERS: Record<AnsweredBy, string> = {
  person: "you",
  standing: "a standing answer",
  script: "a script",
  nobody: "nobody",
};

const ANSWERS: Partial<Record<Outcome["type"], string>> = {
  answered: "Answered",
  sent: "Answered",
  accepted: "Answered",
  declined: "Declined",
  cancelled: "Cancelled",
};

const LOSSES: Partial<Record<Outcome["type"], string>> = {
  withdrawn: "Withdrawn",
  refused: "Refused",
  notSent: "Not sent",
  unsure: "May or may not have arrived",
};

const ON_ITS_WAY: Partial<Record<Outcome["type"], string>> = {
  answered: " · not sent yet",
  sent: " · sent, not confirmed",
};

function startedBy(starter: Starter): ReactNode {
  if (starter.type === "window") return "Started by you";
  if (starter.type === "app") return "Started by the server’s own app";
  if (starter.type === "commandLine") return "Started from the command line";
  return (
    <>
      Started by the AI app <ClientName client={starter} />
    </>
  );
}

function ending({ kind, outcome, answeredBy, waitedMs }: Question, running: boolean): string {
  if (outcome === null) return running ? "Waiting for an answer" : "No answer is recorded";
  const wait = waitedMs ? ` after ${duration(waitedMs)}` : "";
  const who = ANSWERERS[answeredBy ?? "nobody"];
  const verb = kind === "review" && outcome.type === "accepted" ? "Approved" : ANSWERS[outcome.type];
  if (verb && who !== ANSWERERS.nobody) return `${verb} by ${who}${wait}${ON_ITS_WAY[outcome.type] ?? ""}`;
  return `${verb ?? LOSSES[outcome.type]}${wait} · answered by ${who}`;
}

function Names({ label, names }: { label: string; names: string[] }): ReactElement | null {
  if (names.length === 0) return null;
  return (
    <p className="small muted">
      {label}: <ServerName name={names.slice(0, MAX_NAMES).join(", ")} />
      {names.length > MAX_NAMES && ` and ${(names.length - MAX_NAMES).toLocaleString()} more`}
    </p>
  );
}

function Edit({ edit: { name, before, after } }: { edit: ReviewEdit }): ReactElement {
  const verb = (before === null) === (after === null) ? "Changed" : before === null ? "Added" : "Removed";
  return (
    <div className="step-edit tight-stack">
      <p className="small">
        {verb} <ServerName name={name} className="mono" />
      </p>
      {Object.entries({ Before: before, After: after }).map(
        ([when, text]) =>
          text !== null && (
            <div key={when} data-when={when}>
              <span className="small muted">{when}</span>
              <RawText json text={text} what={`value ${when.toLowerCase()} the edit`} />
            </div>
          ),
      )}
    </div>
  );
}

function Asked({ question, running }: { question: Question; running: boolean }): ReactElement {
  const { kind, message, fields, uncertain, outcome, answeredBy, answer, edits } = question;
  const reason = outcome && "reason" in outcome ? outcome.reason : null;
  return (
    <>
      {message && <LongText text={message} firstLength={600} className="step-message" />}
      {answer === null && <Names label="Fields" names={fields} />}
      {uncertain && (
        <p className="small muted">Several calls were running, and the server did not say which one asked.</p>
      )}
      <p className="step-ending small" data-by={answeredBy}>
        {ending(question, running)}
      </p>
      {reason && <LongText text={reason} firstLength={600} className="small muted" />}
      <Paged items={edits} pageSize={20} noun="edits">
        {(edit) => <Edit key={edit.name} edit={edit} />}
      </Paged>
      {answer !== null && edits.length > 0 && <p className="small">All arguments, as approved</p>}
      {answer !== null && (kind !== "review" || edits.length > 0) && <RawText json text={answer} what="answer" />}
    </>
  );
}

function describe(what: Happened, call: ActivityRow): { icon: ReactElement; title: ReactNode; body: ReactNode } {
  switch (what.type) {
    case "started":
      return {
        icon: <Play size={13} aria-hidden />,
        title: startedBy(call.startedBy),
        body:
          what.arguments === null || what.names.length === 0 ? (
            <Names label="Arguments" names={what.names} />
          ) : (
            <RawText json text={what.arguments} what="arguments" />
          ),
      };
    case "question":
      return {
        icon: <MessageCircleQuestion size={14} aria-hidden />,
        title: ASKED[what.kind],
        body: <Asked question={what} running={call.status === "running"} />,
      };
    case "ended":
      return {
        icon: <StatusIcon status={what.status} />,
        title: STATUSES[what.status].label,
        body: (
          <>
            {what.cause && <LongText text={what.cause} firstLength={1500} />}
            {what.result !== null && <RawText json text={what.result} what="result" />}
          </>
        ),
      };
  }
}

interface StepProps {
  step: Step;
  call: ActivityRow;
  outputLabel: string;
}

export function StepView({ step, call, outputLabel, ref }: StepProps & { ref?: Ref<HTMLElement> }): ReactElement {
  const { icon, title, body } = describe(step.what, call);
  const hasFailed = step.what.type === "ended" && ["failed", "toolError"].includes(step.what.status);
  return (
    <article ref={ref} className="step" tabIndex={ref ? -1 : undefined}>
      <span className="step-icon">{icon}</span>
      <div className="step-content tight-stack">
        <div className="step-title">
          <h3>{title}</h3>
          <span className="small muted">{CLOCK.format(step.at)}</span>
        </div>
        {body}
        {hasFailed && step.stderr.length > 0 && <LastOutput label={outputLabel} stderr={step.stderr} />}
        <StepWire step={hasFailed ? { ...step, stderr: [] } : step} call={call} outputLabel={outputLabel} />
      </div>
    </article>
  );
}

/** The step that a failed call links to. */
export function EndView({ step, call, outputLabel }: StepProps): ReactElement {
  const article = useRef<HTMLElement>(null);
  useFocusSpot(`end:${call.id}`, () => {
    article.current?.focus({ preventScroll: true });
    article.current?.scrollIntoView({ block: "nearest" });
  });
  return <StepView ref={article} step={step} call={call} outputLabel={outputLabel} />;
}
