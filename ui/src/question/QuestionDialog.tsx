// Brings up each waiting question in turn, and says so when one is lost or held back.

import { type ReactElement, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { useHost } from "../api/store";
import type { QuestionView } from "../api/types";
import { Button } from "../components/Button";
import { DismissButton } from "../components/DismissButton";
import { GuardContext, shieldPage, useGuard } from "../components/guard";
import { Notice } from "../components/Notice";
import { ServerName } from "../components/ServerName";
import { AppQuestion } from "./AppQuestion";
import { isTyping } from "./busy";
import { putOffQuestions, showOnly, useNextQuestion } from "./dialogState";
import { isWritingMessage, useDockFor } from "./dock";
import { FormQuestion } from "./FormQuestion";
import { LinkQuestion } from "./LinkQuestion";
import { MissingPanelQuestion } from "./MissingPanelQuestion";
import { PanelConsent, PanelQuestion } from "./PanelQuestion";
import { MESSAGE_ID, TITLE_ID } from "./QuestionFrame";
import { Rail } from "./Rail";
import { ReviewQuestion } from "./ReviewQuestion";
import { RunAgain } from "./RunAgain";
import { SignInQuestion } from "./SignInQuestion";
import { SwitchProtocolQuestion } from "./SwitchProtocolQuestion";
import { type LostQuestion, useLostQuestion } from "./useLostQuestion";
import { type RunningPanel, useRunningPanels } from "./useRunningPanels";
import "./QuestionDialog.css";

interface AnyQuestionProps {
  question: QuestionView;
  takesFocus: boolean;
  follows: boolean;
}

function AnyQuestion({ follows, ...props }: AnyQuestionProps): ReactElement | null {
  const { body, panel } = props.question;
  // It is among the dialog's running panels.
  if (panel?.type === "ready" || panel?.type === "page") return null;
  if (panel?.type === "consent") return <PanelConsent {...props} panel={panel} />;
  switch (body.type) {
    case "form":
      return <FormQuestion {...props} body={body} />;
    case "review":
      return <ReviewQuestion {...props} body={body} follows={follows} />;
    case "switchProtocol":
      return <SwitchProtocolQuestion {...props} body={body} />;
    case "signIn":
      return <SignInQuestion {...props} body={body} />;
    case "link":
      return <LinkQuestion {...props} body={body} />;
    case "missingPanel":
      return <MissingPanelQuestion {...props} body={body} />;
  }
}

function RunningQuestion(props: Omit<RunningPanel, "key"> & { takesFocus: boolean }): ReactElement {
  const { panel } = props.question;
  return panel?.type === "ready" ? <PanelQuestion {...props} panel={panel} /> : <AppQuestion {...props} />;
}

interface OpenDialogProps {
  question: QuestionView | undefined;
  notice: ReactNode;
  /** It came up in the prompt by itself, so the next keys may be meant for another app. */
  follows?: boolean;
}

/** With no question it is closed, and stays in the page only for the sake of parked panels. */
export function OpenDialog({ question, ...props }: OpenDialogProps): ReactElement | undefined {
  const panels = useRunningPanels(question);
  const about = question ?? panels[0]?.question;
  return about && <Dialog {...props} question={about} isOpen={question !== undefined} panels={panels} />;
}

interface DialogProps extends OpenDialogProps {
  question: QuestionView;
  isOpen: boolean;
  panels: RunningPanel[];
  /** It stands below its conversation, which stays usable. */
  isDocked?: boolean;
}

function Dialog({ question, isOpen, panels, notice, follows = false, isDocked = false }: DialogProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const questions = useHost((host) => host.questions);
  const hasRail = isOpen && questions.length > 1;
  const [browsed, setBrowsed] = useState<number | null>(null);
  if (!isOpen && browsed !== null) setBrowsed(null);
  const takesFocus = browsed !== question.id;
  const attempt = `${question.id} ${question.attempt}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is settled once for each question
  const leavesFocus = useMemo(() => isDocked && isWritingMessage(), [attempt, isDocked]);
  // A model's offers come late, and move what is under the pointer.
  const proposals = question.memory?.offers.filter(({ source }) => source.type === "model").length ?? 0;
  // Opening a link puts Continue where the pointer is, so it raises the guard like a new question.
  const guard = useGuard(
    `${isOpen} ${attempt} ${proposals} ${question.candidates.length} ${question.mayBeStopped} ${question.panel?.type} ${question.body.type === "link" && question.body.opened} ${question.body.type === "signIn" && question.body.stage.type}`,
  );
  // A rail that comes or goes while a question is shown must not move the buttons, or Decline lands where Submit was.
  const shownId = isOpen ? question.id : null;
  const [placed, setPlaced] = useState({ id: shownId, waiting: questions.length });
  if (placed.id !== shownId) setPlaced({ id: shownId, waiting: questions.length });

  useLayoutEffect(() => {
    if (!isOpen) return undefined;
    const element = dialog.current;
    if (isDocked && isWritingMessage()) element?.setAttribute("open", "");
    else {
      element?.[isDocked ? "show" : "showModal"]();
      // It would start on the first button, which is Later.
      element?.focus();
    }
    return () => {
      element?.close();
      shieldPage();
      // Closing gives focus back to the page, where the rest of a sentence would land in a field or press a button.
      if (isTyping() && document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
  }, [isOpen, isDocked]);

  return (
    <dialog
      ref={dialog}
      // The shortcuts find an open dialog by this attribute.
      role={isOpen ? "dialog" : undefined}
      tabIndex={-1}
      className="question-dialog"
      aria-labelledby={TITLE_ID}
      aria-describedby={MESSAGE_ID}
      data-docked={isDocked || undefined}
      data-rail={hasRail || undefined}
      data-placed-with-rail={placed.waiting > 1 || undefined}
      onClose={(event) =>
        isOpen && event.target === event.currentTarget && !event.currentTarget.open && putOffQuestions()
      }
    >
      <GuardContext value={guard}>
        {hasRail && (
          <Rail
            questions={questions}
            shown={question}
            roomFor={placed.waiting}
            onShow={(id, browsing) => {
              setBrowsed(browsing ? id : null);
              showOnly(id);
            }}
          />
        )}
        <div className="question">
          {/* The page behind is inert, its live region included. */}
          <div className="toasts" role="alert">
            {isOpen && notice}
          </div>
          {isOpen && (
            <AnyQuestion
              key={attempt}
              question={question}
              takesFocus={takesFocus && !leavesFocus}
              follows={follows || Boolean(question.client?.chat)}
            />
          )}
          {panels.map(({ key, ...running }) => (
            <RunningQuestion key={key} {...running} takesFocus={takesFocus && !running.parking.isParked} />
          ))}
        </div>
      </GuardContext>
    </dialog>
  );
}

export function LostNotice({ lost, dismiss }: { lost: LostQuestion; dismiss: () => void }): ReactElement {
  return (
    <Notice tone="warning" action={<DismissButton onClick={dismiss} />}>
      <ServerName name={lost.ended.server} className="strong" /> {lost.sentence}
      <RunAgain key={lost.ended.id} ended={lost.ended} onStarted={dismiss} />
    </Notice>
  );
}

export function HeldBackNotice({ question }: { question: QuestionView }): ReactElement {
  return (
    <Notice
      action={
        <Button size="small" onClick={() => showOnly(question.id)}>
          Show
        </Button>
      }
    >
      <ServerName name={question.server} className="strong" /> has a question. It will open when you pause.
    </Notice>
  );
}

export function QuestionDialog(): ReactElement {
  const { shown, heldBack } = useNextQuestion();
  const [lost, dismiss] = useLostQuestion();
  const notice = lost && <LostNotice lost={lost} dismiss={dismiss} />;
  const dock = useDockFor(shown);

  return (
    <>
      {/* Never moved, since a parked panel would load again. */}
      <OpenDialog question={dock ? undefined : shown} notice={notice} />
      {dock && shown && createPortal(<Dialog question={shown} isOpen panels={[]} notice={notice} isDocked />, dock)}
      <div className="toasts" role="status">
        {!shown && notice}
        {heldBack && <HeldBackNotice question={heldBack} />}
      </div>
    </>
  );
}
