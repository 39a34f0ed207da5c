// The prompt's page: the dialog alone. Its window is on screen for as long as there is something here to read.

import { type MouseEvent, type ReactElement, useEffect, useState } from "react";
import { create } from "zustand";
import { type Invitation, watchNews } from "../api/desktop";
import { hostState, useHost, watchHost } from "../api/store";
import { GUARD_MS } from "../components/guard";
import { showWaiting, useNextQuestion } from "../question/dialogState";
import { HeldBackNotice, LostNotice, OpenDialog } from "../question/QuestionDialog";
import { useLostQuestion } from "../question/useLostQuestion";
import { usePromptWindow } from "./usePromptWindow";
import { useTurn } from "./useTurn";
import "./Prompt.css";

const useInvitation = create<Invitation>(() => ({ questions: [], summons: 0, shortcut: null }));

let summonedAt = 0;

function answerSummons(): void {
  summonedAt = Date.now();
  showWaiting();
}

// Not in an effect: one drawing with nothing to show would hide the window that has just been given the keyboard.
watchNews((news) => {
  if (news.type !== "invitation") return;
  if (hostState().ready && news.summons > useInvitation.getState().summons) answerSummons();
  useInvitation.setState(news);
});
watchHost((now, before) => now.ready && !before.ready && useInvitation.getState().summons > 0 && answerSummons());

/** A panel's frame takes the focus from the page, and tells it nothing when the window loses it. */
const FOCUS_CHECK_MS = 250;

function useHasKeyboard(isShown: boolean): boolean {
  const [hasKeyboard, setHasKeyboard] = useState(false);
  useEffect(() => {
    if (!isShown) return undefined;
    const done = new AbortController();
    const check = (): void => setHasKeyboard(document.hasFocus());
    for (const type of ["focus", "blur"]) window.addEventListener(type, check, { signal: done.signal });
    const timer = setInterval(check, FOCUS_CHECK_MS);
    check();
    return () => {
      done.abort();
      clearInterval(timer);
      setHasKeyboard(false);
    };
  }, [isShown]);
  return hasKeyboard;
}

/** The hint lies under the dialog's backdrop. A click on it must leave the focus in the field. */
function keepFocus(event: MouseEvent): void {
  if (event.target instanceof HTMLDialogElement) event.preventDefault();
}

export function Prompt(): ReactElement {
  const invitation = useInvitation();
  const { shortcut } = invitation;
  const isInvited = useHost((host) => host.questions.some(({ id }) => invitation.questions.includes(id)));
  const { shown, heldBack } = useNextQuestion();
  const [lost, dismiss] = useLostQuestion();
  const [isShown, setShown] = useState(false);
  const hasKeyboard = useHasKeyboard(isShown);

  const hasQuestion = isInvited && (shown ?? heldBack) !== undefined;
  // The person may still be typing into a question that was withdrawn, and those keys must not reach the other app.
  const hasContent = hasQuestion || (hasKeyboard && lost !== null);
  const keyboard = { isHere: hasKeyboard, askedForAt: summonedAt, mustStay: lost !== null };
  const { follows, mayGoOn } = useTurn(isInvited ? (shown ?? heldBack) : undefined, keyboard);
  const lingers = hasKeyboard && mayGoOn;
  if (hasContent ? !isShown : isShown && !lingers) setShown(hasContent);
  useEffect(() => {
    if (hasContent || !isShown) return undefined;
    const timer = setTimeout(() => setShown(false), GUARD_MS);
    return () => clearTimeout(timer);
  }, [hasContent, isShown]);

  useEffect(() => {
    if (!lost || hasQuestion) return undefined;
    // The main window keeps the notice for a person who was not here to read it.
    if (!isShown) return dismiss();
    const onKeyDown = (event: KeyboardEvent): unknown => event.key === "Escape" && dismiss();
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  });

  const question = isInvited ? shown : undefined;
  usePromptWindow(isShown, question?.id, invitation);
  const notice = lost && <LostNotice lost={lost} dismiss={dismiss} />;
  const wayIn = shortcut ? `Press ${shortcut} or click here to answer` : "Click here to answer";

  return (
    <main className="prompt" onMouseDown={keepFocus}>
      <h1 className="prompt-hint small truncate" data-has-keyboard={hasKeyboard || undefined}>
        {hasKeyboard ? "When you are done, the keyboard goes back to your app" : wayIn}
      </h1>
      <OpenDialog question={question} notice={notice} follows={follows} />
      <div className="prompt-notices stack" role="status">
        {!question && notice}
        {isInvited && heldBack && <HeldBackNotice question={heldBack} />}
        {isShown && !hasContent && <p className="muted">Waiting for the tool…</p>}
      </div>
    </main>
  );
}
