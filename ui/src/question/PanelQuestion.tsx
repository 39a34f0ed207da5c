// A question that asks for a panel: the panel itself, or the consent that comes before it.

import { type ReactElement, useState } from "react";
import { IS_PROMPT } from "../api/desktop";
import { rpc } from "../api/host";
import type { Access, PanelState, QuestionView } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { ServerName, showInvisible } from "../components/ServerName";
import { useAction } from "../components/useAction";
import { Panel } from "../panel/Panel";
import { PanelLog } from "../panel/PanelLog";
import type { Report } from "../panel/PanelSession";
import type { Parking } from "../panel/parking";
import { isInDevelopment, panelLogOf } from "./panelLogs";
import { QuestionFrame } from "./QuestionFrame";
import { SendAgain } from "./SendAgain";
import { useAnswer } from "./useAnswer";
import "./PanelQuestion.css";

interface PanelQuestionProps<Type extends PanelState["type"]> {
  question: QuestionView;
  panel: Extract<PanelState, { type: Type }>;
  takesFocus: boolean;
}

/** Not every panel shows the errors that it is given, or notices its own. */
function troubleIn(report: Exclude<Report, { type: "console" }>): string | null {
  if (report.type === "error") return `The panel reported an error: ${report.message}`;
  if (report.type === "fault") return report.fault;
  if (report.type === "answer") return null;
  const errors = report.errors.slice(0, 3).map(({ field, message }) => (field ? `${field}: ${message}` : message));
  return `The answer was not sent. ${errors.join(" ")}`;
}

export function PanelQuestion(props: PanelQuestionProps<"ready"> & { parking: Parking }): ReactElement {
  const { question, panel, takesFocus, parking } = props;
  const answering = useAnswer(question);
  const [trouble, setTrouble] = useState<string | null>(null);
  const { id, body } = question;
  const log = isInDevelopment(panel.revision) ? panelLogOf(id) : undefined;
  return (
    <QuestionFrame
      question={question}
      asks="asks"
      answering={answering}
      focusBody={takesFocus}
      hasProgress={() => true}
      isParked={parking.isParked}
      actions={<SendAgain question={question} answering={answering} />}
    >
      <Panel
        subject={{ type: IS_PROMPT ? "inPrompt" : "question", id }}
        pack={panel.pack}
        takesFocus={takesFocus}
        parking={parking}
        log={log}
        onReport={(report) => report.type !== "console" && setTrouble(troubleIn(report))}
        action={
          body.type === "form" && (
            // It fails only for a question that has just ended.
            <Button
              variant="quiet"
              size="small"
              onClick={() => rpc({ type: "showPanel", id, shown: false }).catch(() => {})}
            >
              Use the standard form
            </Button>
          )
        }
      />
      <p className="small muted verbatim" role="status">
        {trouble && showInvisible(trouble.slice(0, 240))}
      </p>
      {log && !parking.isParked && (
        <PanelLog log={log} hint="The console and errors appear here. Your answer goes to the server." />
      )}
    </QuestionFrame>
  );
}

export function PanelConsent({ question, panel, takesFocus }: PanelQuestionProps<"consent">): ReactElement {
  const answering = useAnswer(question);
  const action = useAction();
  const { name, address, identity, changed } = panel.server;
  const decide = (access: Access): void =>
    action.run(() => rpc({ type: "setPackAccess", pack: panel.packId, server: name, identity, access }));
  const pack = <ServerName name={panel.pack} className="strong" />;
  return (
    <QuestionFrame question={question} asks="asks" answering={answering} focusBody={takesFocus}>
      <section className="panel-consent panel stack" aria-label="Permission for a panel">
        <p>
          Let the pack {pack} show the questions of <ServerName name={name} className="strong" />?
        </p>
        {changed && (
          <Notice tone="warning">You allowed this name before, but for another command, folder or URL.</Notice>
        )}
        <code className="code-box" dir="ltr">
          {showInvisible(address ?? "")}
        </code>
        <p className="muted small">
          The pack sees the questions that ask for its panels, and sends your answers to them.{" "}
          {isInDevelopment(panel.packId) ? (
            <>
              This lasts until <code>midcall pack dev</code> stops.
            </>
          ) : (
            "You can change this in Settings > Panels."
          )}
        </p>
        {action.error && <Notice tone="error">{action.error.message}</Notice>}
        <div className="cluster push-end">
          <AnswerButton onClick={() => decide("refused")}>Don’t allow</AnswerButton>
          <AnswerButton variant="primary" onClick={() => decide("allowed")}>
            Allow
          </AnswerButton>
        </div>
      </section>
    </QuestionFrame>
  );
}
