import { type ReactElement, use } from "react";
import type { Field } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { GuardContext } from "../components/guard";
import { FormView } from "../form/FormView";
import { QuotesContext } from "../form/Quotes";
import { useFormState } from "../form/useFormState";
import { KeepChoices } from "./KeepChoices";
import { acceptLabel, mayRunTwice, onlyConfirms } from "./ownButton";
import { QuestionFrame, type QuestionProps } from "./QuestionFrame";
import { useAnswer } from "./useAnswer";
import { useKeep } from "./useKeep";
import { useQuotes } from "./useQuotes";
import { useRecall } from "./useRecall";

/** What SDKs call the field when they wrap a bare boolean. It adds nothing to the message. */
const WRAPPER_LABEL = /^value$/i;

function YesOrNo({ question, body, field, takesFocus }: QuestionProps<"form"> & { field: Field }): ReactElement {
  const [keep, setKeep] = useKeep(question);
  const answering = useAnswer(question, undefined, keep);
  const say = (value: boolean): void => answering.send({ type: "submit", draft: [[0, { type: "boolean", value }]] });
  const answered = body.draft[0]?.[1];
  const shown = answered ?? field.initial;
  const suggested = shown?.type !== "boolean" || shown.value !== false;
  const label = WRAPPER_LABEL.test(field.label) && question.message ? null : field.label;
  return (
    <QuestionFrame
      question={question}
      asks="asks"
      answering={answering}
      focusBody={takesFocus}
      refusesInMenu
      actions={
        <fieldset className="question-choice" aria-label={field.label}>
          {[false, true].map((value) => (
            <AnswerButton
              key={String(value)}
              variant={value === suggested ? "primary" : "secondary"}
              accessKey={value ? "y" : "n"}
              onClick={() => say(value)}
            >
              {value ? "Yes" : "No"}
            </AnswerButton>
          ))}
        </fieldset>
      }
    >
      {(label || field.description) && (
        <div className="verbatim">
          {label && (
            <p className="strong" dir="auto">
              {label}
            </p>
          )}
          {field.description && (
            <p className="muted small" dir="auto">
              {field.description}
            </p>
          )}
        </div>
      )}
      {answered && <p className="muted small">You answered {suggested ? "Yes" : "No"}.</p>}
      <KeepChoices question={question} keep={keep} onChange={setKeep} />
    </QuestionFrame>
  );
}

function Fields({ question, body, takesFocus }: QuestionProps<"form">): ReactElement {
  const state = useFormState({ type: "question", id: question.id }, body.form, body.draft);
  useRecall(state, question);
  const quotes = useQuotes(question);
  const [keep, setKeep] = useKeep(question);
  const answering = useAnswer(question, (errors) => state.showErrors(errors), keep);
  const guard = use(GuardContext);
  const hasFields = state.fields.length > 0;

  function submit(): void {
    if (!guard.answers) answering.send({ type: "submit", draft: state.draft() });
  }

  function submitByKey(): void {
    const isUnread = onlyConfirms(state.fields) && state.draft().length === 0;
    if (!isUnread && !mayRunTwice(question)) submit();
  }

  return (
    <QuestionFrame
      question={question}
      asks={hasFields ? "asks" : "asks you to confirm"}
      answering={answering}
      focusBody={takesFocus && !hasFields}
      hasProgress={() => state.isEdited()}
      onAccept={submitByKey}
      actions={
        <AnswerButton
          variant="primary"
          aria-keyshortcuts={hasFields && !mayRunTwice(question) ? "Control+Enter Meta+Enter" : undefined}
          accessKey={hasFields ? undefined : "y"}
          onClick={submit}
        >
          {acceptLabel(question, "Submit")}
        </AnswerButton>
      }
    >
      <QuotesContext value={quotes}>
        <FormView state={state} onSubmit={submitByKey} autoFocus={takesFocus} />
      </QuotesContext>
      <KeepChoices
        question={question}
        keep={keep}
        onChange={setKeep}
        state={state}
        onSubmit={hasFields ? submitByKey : undefined}
      />
    </QuestionFrame>
  );
}

export function FormQuestion(props: QuestionProps<"form">): ReactElement {
  const { fields } = props.body.form;
  const [field] = fields;
  const isYesOrNo = fields.length === 1 && field?.required && field.control.type === "boolean";
  return isYesOrNo ? <YesOrNo {...props} field={field} /> : <Fields {...props} />;
}
