// What every kind of question has: who asks, the message, a body that scrolls, and buttons that stay in view.

import { type ReactElement, type ReactNode, use, useEffect, useRef } from "react";
import type { QuestionView } from "../api/types";
import { Button, type ButtonProps } from "../components/Button";
import { Notice } from "../components/Notice";
import { ServerAvatar } from "../components/ServerAvatar";
import { ServerName } from "../components/ServerName";
import { hasCommandKey, isComposing } from "../form/events";
import { PanelNote } from "../panel/PanelNote";
import { putOffQuestions } from "./dialogState";
import { GuardContext } from "./guard";
import { Message } from "./Message";
import { OwnHeader, type OwnHeading } from "./OwnHeader";
import type { Answering } from "./useAnswer";

export const TITLE_ID = "question-title";
export const MESSAGE_ID = "question-message";

/** What the dialog gives the component of each kind of question. */
export interface QuestionProps<Type extends QuestionView["body"]["type"]> {
  question: QuestionView;
  body: Extract<QuestionView["body"], { type: Type }>;
  /** False while the person walks the rail with the arrow keys. */
  takesFocus: boolean;
}

/** A button that answers, and so does nothing while the guard is up. */
export function AnswerButton({ onClick, ...rest }: ButtonProps): ReactElement {
  const guarded = use(GuardContext).answers;
  return <Button aria-disabled={guarded || undefined} onClick={guarded ? undefined : onClick} {...rest} />;
}

function ServerHeader({ question, asks }: { question: QuestionView; asks: string }): ReactElement {
  const { server, tool, client } = question;
  return (
    <div className="question-header">
      <ServerAvatar name={server} />
      <h2 id={TITLE_ID}>
        <span className="question-asker">
          <ServerName name={server} className="question-server" /> {asks}
        </span>{" "}
        {(tool || client) && (
          <span className="question-tool">
            {tool && (
              <span className="truncate">
                while running <ServerName name={tool} />
              </span>
            )}{" "}
            {client && (
              <span className="question-client truncate">
                for <ServerName name={client.name} />
              </span>
            )}
          </span>
        )}
      </h2>
    </div>
  );
}

interface QuestionFrameProps {
  question: QuestionView;
  /** Follows the server's name in the header. Midcall's own questions give a heading instead. */
  asks: string | OwnHeading;
  answering: Answering;
  /** Focuses the body, for a question with no field to focus. No button gets focus, so no stray key answers. */
  focusBody: boolean;
  /** Whether Escape would lose something by cancelling. */
  hasProgress?: () => boolean;
  /** What Ctrl+Enter does. */
  onAccept?: () => void;
  canDecline?: boolean;
  /** Without Cancel, Escape means Later. */
  canCancel?: boolean;
  /** The buttons that accept. */
  actions?: ReactNode;
  children?: ReactNode;
}

export function QuestionFrame(props: QuestionFrameProps): ReactElement {
  const { question, asks, answering, focusBody, hasProgress, onAccept, canDecline = true, actions, children } = props;
  const { canCancel = true } = props;
  const guard = use(GuardContext);
  const body = useRef<HTMLDivElement>(null);

  function cancel(): void {
    if (!guard.cancel) answering.send({ type: "cancel" });
  }

  useEffect(() => {
    if (focusBody) body.current?.focus();
  }, [focusBody]);

  // On the document, because focus falls to the body when the element that had it goes.
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.defaultPrevented || isComposing(event)) return;
      const accepts = event.key === "Enter" && hasCommandKey(event);
      if (accepts || event.key === "Escape") event.preventDefault();
      if (event.repeat) return;
      if (accepts && !guard.answers) onAccept?.();
      if (event.key === "Escape") (!canCancel || hasProgress?.() ? putOffQuestions : cancel)();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });

  return (
    <>
      {typeof asks === "string" ? (
        <ServerHeader question={question} asks={asks} />
      ) : (
        <OwnHeader {...asks} titleId={TITLE_ID} detailId={MESSAGE_ID} />
      )}
      <div ref={body} className="question-body" tabIndex={focusBody ? 0 : -1}>
        {question.undelivered && (
          <Notice tone="error">
            <strong>Your answer did not reach the server.</strong> It is kept here, so you can send it again.{"\n"}
            {question.undelivered}
          </Notice>
        )}
        {typeof asks === "string" && <Message id={MESSAGE_ID} text={question.message} />}
        <PanelNote question={question} />
        {children}
      </div>
      {answering.failure && (
        <Notice tone="error" className="question-failure">
          {answering.failure}
        </Notice>
      )}
      <div className="question-moved-on" aria-live="polite">
        {question.client?.movedOn && (
          <p>
            <ServerName name={question.client.name} /> has moved on. Submitting still takes effect.
          </p>
        )}
      </div>
      <div className="question-footer">
        <Button variant="quiet" className="question-later" onClick={putOffQuestions}>
          Later
        </Button>
        {canCancel && (
          <Button variant="quiet" aria-disabled={guard.cancel || undefined} onClick={cancel}>
            Cancel
          </Button>
        )}
        {canDecline && <AnswerButton onClick={() => answering.send({ type: "decline" })}>Decline</AnswerButton>}
        {actions}
      </div>
    </>
  );
}
