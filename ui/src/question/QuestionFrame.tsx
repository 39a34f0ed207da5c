// What every kind of question has: who asks, the message, a body that scrolls, and buttons that stay in view.

import { Fragment, type ReactElement, type ReactNode, use, useEffect, useRef } from "react";
import type { QuestionClient, QuestionView } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { AnswerMenu } from "../components/AnswerMenu";
import { Button } from "../components/Button";
import { ClientName } from "../components/ClientName";
import { GuardContext } from "../components/guard";
import { accessKeyByPosition, hasCommandKey, isComposing } from "../components/keys";
import { Notice } from "../components/Notice";
import { ServerAvatar } from "../components/ServerAvatar";
import { ServerName } from "../components/ServerName";
import { CallArguments } from "./CallArguments";
import { Candidates } from "./Candidates";
import { putOffQuestions } from "./dialogState";
import { EarlierAnswer } from "./EarlierAnswer";
import { Message } from "./Message";
import { OwnHeader, type OwnHeading } from "./OwnHeader";
import { mayRunTwice } from "./ownButton";
import { PanelNote } from "./PanelNote";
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

function ServerHeader({ question, asks }: { question: QuestionView; asks: string }): ReactElement {
  const { server } = question;
  const isAgent = question.client?.chat?.isAgent;
  const { tool, client } = isAgent ? { tool: null, client: null } : question;
  return (
    <div className="question-header">
      <ServerAvatar name={server} />
      <h2 id={TITLE_ID}>
        <span className="question-asker">
          <ServerName name={server} className="strong" /> {asks}
        </span>{" "}
        {isAgent && <span className="question-tool">an agent in Chat</span>}
        {(tool || client) && (
          <span className="question-tool">
            {tool && (
              <span className="truncate">
                while running <ServerName name={tool} />
              </span>
            )}{" "}
            {client && (
              <span className="question-client truncate">
                for <ClientName client={client} />
              </span>
            )}
          </span>
        )}
      </h2>
    </div>
  );
}

/** It lies over the body's margin, so that it does not move the buttons. */
function MovedOn({ client }: { client: QuestionClient | null }): ReactElement {
  return (
    <div className="question-moved-on" aria-live="polite">
      {client?.movedOn && (
        <p className="truncate">
          <ServerName name={client.name} /> has moved on. Submitting still takes effect.
        </p>
      )}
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
  /** What Decline does, where that is more than to decline. */
  onDecline?: () => void;
  /** Without Cancel, Escape means Later. */
  canCancel?: boolean;
  /** Puts Decline and Cancel in a menu, for a question that has a No of its own. */
  refusesInMenu?: boolean;
  /** Stays in view with the buttons, however far the body is scrolled. */
  aboveButtons?: ReactNode;
  /** The buttons that accept. */
  actions?: ReactNode;
  /** Keeps only the children, hidden, so that a frame among them runs on. */
  isParked?: boolean;
  children?: ReactNode;
}

export function QuestionFrame(props: QuestionFrameProps): ReactElement {
  const { question, asks, answering, focusBody, hasProgress, onAccept, canDecline = true, actions, children } = props;
  const { canCancel = true, refusesInMenu = false, aboveButtons, isParked = false } = props;
  const { onDecline = () => answering.send({ type: "decline" }) } = props;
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
    if (isParked) return undefined;
    function onKeyDown(event: KeyboardEvent): void {
      // A confirmation over the dialog has the keys to itself.
      if (event.defaultPrevented || isComposing(event) || document.querySelector('[role="alertdialog"]')) return;
      // So has the page around a docked dialog.
      if (event.target !== document.body && !(event.target instanceof Element && event.target.closest("dialog")))
        return;
      const accepts = event.key === "Enter" && hasCommandKey(event);
      if (accepts || event.key === "Escape") event.preventDefault();
      if (event.repeat) return;
      const letter = accessKeyByPosition(event);
      if (letter) document.querySelector<HTMLElement>(`.question-footer [accesskey="${letter}"]`)?.click();
      if (accepts && !guard.answers && !mayRunTwice(question)) onAccept?.();
      if (event.key === "Escape") (!canCancel || question.returned || hasProgress?.() ? putOffQuestions : cancel)();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });

  // The keys make these the same elements, parked or not.
  const content = <Fragment key="content">{children}</Fragment>;
  if (isParked) {
    return (
      <div key="body" hidden inert>
        {content}
      </div>
    );
  }

  return (
    <>
      {typeof asks === "string" ? (
        <ServerHeader question={question} asks={asks} />
      ) : (
        <OwnHeader {...asks} titleId={TITLE_ID} detailId={MESSAGE_ID} />
      )}
      <div key="body" ref={body} className="question-body" tabIndex={focusBody ? 0 : -1}>
        <EarlierAnswer question={question} />
        <Candidates question={question} />
        {typeof asks === "string" && <Message id={MESSAGE_ID} text={question.message} />}
        {typeof asks === "string" && <CallArguments question={question} />}
        <PanelNote question={question} />
        {content}
      </div>
      {answering.failure && (
        <Notice tone="error" className="question-failure">
          {answering.failure}
        </Notice>
      )}
      <MovedOn client={question.client} />
      {aboveButtons}
      <div className="question-footer">
        <Button variant="quiet" className="question-later" onClick={putOffQuestions}>
          Later
        </Button>
        {refusesInMenu && (
          <AnswerMenu
            label="More"
            answers={[
              { label: "Decline", description: "Refuse to answer", give: onDecline },
              { label: "Cancel", description: "Close without deciding", give: cancel },
            ]}
          />
        )}
        {canCancel && !refusesInMenu && (
          <Button variant="quiet" aria-disabled={guard.cancel || undefined} onClick={cancel}>
            Cancel
          </Button>
        )}
        {canDecline && !refusesInMenu && <AnswerButton onClick={onDecline}>Decline</AnswerButton>}
        {actions}
      </div>
    </>
  );
}
