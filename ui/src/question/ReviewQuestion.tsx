// An outside client's call, stopped at a form that holds what its model wrote.

import { type ReactElement, use, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import { useHost } from "../api/store";
import type { Draft, Field } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { ClientName } from "../components/ClientName";
import { GuardContext } from "../components/guard";
import { LongText } from "../components/LongText";
import { ServerName } from "../components/ServerName";
import { focusControl } from "../form/controls/focus";
import { isNested } from "../form/controls/inputs";
import { findReplacements } from "../form/diff/Replacement";
import type { FormState } from "../form/FormState";
import { FormView } from "../form/FormView";
import { isEdit, ProposalContext } from "../form/proposal";
import { useFormState } from "../form/useFormState";
import { AlsoSent, fitsSummary } from "./AlsoSent";
import { QuestionFrame, type QuestionProps } from "./QuestionFrame";
import { ReviewNote } from "./ReviewNote";
import { ReviewSwitch } from "./ReviewSwitch";
import { useAnswer } from "./useAnswer";
import { excessOf, useDeclineNote } from "./useDeclineNote";
import "./ReviewQuestion.css";

const LONG_TEXT = 400;
const MANY_LINES = 8;

function edits(state: FormState): Draft {
  return state
    .draft()
    .filter(([index]) => state.fields[index] && isEdit(state.fields[index], state.inputAsControls(index)));
}

/** Whether the model wrote more here than the usual dialog shows well. */
function needsRoom({ control, initial }: Field): boolean {
  if (initial === undefined) return false;
  if (isNested(control)) return true;
  return initial.type === "text" && (initial.text.length > LONG_TEXT || initial.text.split("\n").length > MANY_LINES);
}

/** Whether the fields after the first `leading` hold something that a summary would hide. */
function needsUnfolding(state: FormState, leading: number): boolean {
  return (
    state.outline.getState().messages.length > 0 ||
    edits(state).some(([index]) => index >= leading) ||
    state.fields.some((field, index) => index >= leading && (state.view(index).error !== null || !fitsSummary(field)))
  );
}

/** One that `follows` starts outside its fields, where stray typing can neither edit nor run it. */
export function ReviewQuestion(props: QuestionProps<"review"> & { follows: boolean }): ReactElement {
  const { question, body, takesFocus, follows } = props;
  const { leading, terms } = body;
  const state = useFormState({ type: "question", id: question.id }, body.form, body.draft);
  const answering = useAnswer(question, (errors) => state.showErrors(errors));
  // The name, since a title is the server's to choose and need not be unique.
  const tool = useHost((host) => host.calls.find((call) => call.id === question.call)?.target.name);
  const guard = use(GuardContext);
  const root = useRef<HTMLDivElement>(null);
  const noteBox = useRef<HTMLTextAreaElement>(null);
  const [note, typeNote] = useDeclineNote(question.id, body.note);
  const [unfolded, setUnfolded] = useState<"asked" | "needed" | null>(null);
  useStore(state.outline);
  if (!unfolded && needsUnfolding(state, leading)) setUnfolded("needed");
  const shown = unfolded ? state.fields.length : leading;

  const replacements = useMemo(() => findReplacements(state.fields), [state]);
  const isRoomy = useMemo(() => replacements.size > 0 || state.fields.some(needsRoom), [state, replacements]);

  // Not :has(), which would make WebKit style the dialog again as a long form is mounted.
  useLayoutEffect(() => {
    const dialog = root.current?.closest(".question-dialog");
    dialog?.toggleAttribute("data-roomy", isRoomy);
    return () => dialog?.removeAttribute("data-roomy");
  }, [isRoomy]);

  // The button that had the focus is gone.
  useEffect(() => {
    if (unfolded !== "asked") return;
    const field = root.current?.querySelector(`[data-field="${leading}"]`);
    focusControl(field);
    field?.scrollIntoView({ block: "nearest" });
  }, [unfolded, leading]);

  function run(): void {
    if (!guard.answers) answering.send({ type: "submit", draft: edits(state) });
  }

  function decline(): void {
    if (guard.answers) return;
    const text = note.getState();
    if (excessOf(text, body.longestNote) > 0) noteBox.current?.focus();
    else answering.send(text === "" ? { type: "decline" } : { type: "declineWithNote", note: text });
  }

  const toolName = <ServerName name={tool ?? question.tool ?? "a tool"} className="strong" />;
  const serverName = <ServerName name={question.server} className="strong" />;
  const detail = question.client?.chat?.isAgent ? (
    <>
      The agent {serverName} wants to run its tool {toolName}
    </>
  ) : (
    <>
      <ClientName client={question.client ?? { name: "An app" }} /> wants to run {toolName} on {serverName}
    </>
  );
  return (
    <QuestionFrame
      question={question}
      asks={{ title: "review this call", detail }}
      answering={answering}
      focusBody={takesFocus && (leading === 0 || follows || !terms.takesEdits)}
      canCancel={false}
      onAccept={run}
      onDecline={decline}
      aboveButtons={
        terms.takesNote && (
          <div className="review-options">
            <ReviewNote note={note} longest={body.longestNote} boxRef={noteBox} onType={typeNote} onDecline={decline}>
              {terms.canStop && <ReviewSwitch id={question.id} hasStopped={body.hasStoppedReviews} />}
            </ReviewNote>
          </div>
        )
      }
      actions={
        <AnswerButton variant="primary" aria-keyshortcuts="Control+Enter Meta+Enter" onClick={run}>
          Run
        </AnswerButton>
      }
    >
      <div ref={root} className="review">
        {body.remark !== "" && <LongText text={body.remark} firstLength={1000} className="review-remark" />}
        {shown === 0 && <p className="muted">This call has no arguments.</p>}
        {!terms.takesEdits && shown > 0 && <p className="small muted">This agent takes no edits.</p>}
        <ProposalContext value={replacements}>
          <FormView state={state} count={shown} onSubmit={run} autoFocus={takesFocus && !follows && terms.takesEdits} />
        </ProposalContext>
        {shown < state.fields.length && (
          <AlsoSent fields={state.fields.slice(shown)} onChange={() => setUnfolded("asked")} />
        )}
      </div>
    </QuestionFrame>
  );
}
