// A request that could be read: what the person would see, and what the server would get.

import { type ReactElement, type ReactNode, useEffect, useId, useMemo } from "react";
import type { Draft, FormModel, PlaygroundQuestion } from "../api/types";
import { FieldMessages } from "../components/FieldMessages";
import { holdPageWhile } from "../components/holdPage";
import { LinkAddress } from "../components/LinkAddress";
import { Notice } from "../components/Notice";
import { RawText } from "../components/RawText";
import { ServerName } from "../components/ServerName";
import { isEmpty } from "../form/controls/inputs";
import type { FormState } from "../form/FormState";
import { FormView } from "../form/FormView";
import { useFormState } from "../form/useFormState";
import { Message } from "../question/Message";
import { Findings, Pitfalls } from "./Advice";
import { Part } from "./Part";
import { useLiveAnswer } from "./useLiveAnswer";

/** By the key of each question. */
const lastForms = new Map<string | null, FormState>();
holdPageWhile(() => [...lastForms.values()].some((form) => form.draft().some(([, input]) => !isEmpty(input))));

/** Forgets what was entered for any other question. */
export function keepEntriesOf(questions: PlaygroundQuestion[]): void {
  const keys = new Set(questions.map(({ key }) => key));
  for (const key of lastForms.keys()) if (!keys.has(key)) lastForms.delete(key);
}

/** What was entered in the last form, for each field that an edit of the request left alone. */
function carriedOver(key: string | null, { fields }: FormModel): Draft {
  const lastForm = lastForms.get(key);
  const indexes = new Map(fields.map((field, index) => [JSON.stringify(field), index]));
  return (lastForm?.draft() ?? []).flatMap(([old, input]): Draft => {
    const index = indexes.get(JSON.stringify(lastForm?.fields[old]));
    return index === undefined ? [] : [[index, input]];
  });
}

function Layout({
  view,
  shown,
  answer,
}: {
  view: PlaygroundQuestion;
  shown: ReactNode;
  answer: ReactNode;
}): ReactElement {
  const { key, message, handlerType, body, findings, elsewhere } = view;
  const messageId = useId();
  // A long form pushes them out of view.
  const remarks = findings.length + elsewhere.length;
  return (
    <>
      <div className="playground-trial">
        <Part title="Question" of={key}>
          <div className="playground-question panel stack">
            <Message id={messageId} text={message} />
            {handlerType !== null && (
              <Notice>
                It asks for the panel <ServerName name={handlerType} className="mono" />, which the playground does not
                run.{body.type === "panel" ? " There is no form to show instead." : " This form is shown instead."}
              </Notice>
            )}
            {shown}
          </div>
        </Part>
        <div className="playground-verdicts tight-stack">
          <Part title="Answer" of={key}>
            {answer}
          </Part>
          {remarks > 0 && (
            <p className="small muted">
              {remarks === 1 ? "1 problem is" : `${remarks.toLocaleString()} problems are`} listed below.
            </p>
          )}
        </div>
      </div>
      <Part title="Findings" of={key}>
        {findings.length > 0 ? <Findings findings={findings} /> : <p className="muted">None.</p>}
      </Part>
      {elsewhere.length > 0 && (
        <Part title="In other hosts" of={key}>
          <Pitfalls pitfalls={elsewhere} />
        </Part>
      )}
    </>
  );
}

function FormTrial({ view, form }: { view: PlaygroundQuestion; form: FormModel }): ReactElement {
  const draft = useMemo(() => carriedOver(view.key, form), [view.key, form]);
  const state = useFormState({ type: "playground", id: view.id }, form, draft);
  const answer = useLiveAnswer(view.id, state);
  useEffect(() => {
    lastForms.set(view.key, state);
  }, [view.key, state]);

  const shown = <FormView state={state} onSubmit={() => answer && state.showErrors(answer.errors)} />;
  const verdict = answer && (
    <>
      {answer.result !== null && <RawText text={answer.result} what="answer" firstLength={20_000} />}
      {answer.errors.length > 0 && (
        <>
          <p className="muted">Not ready to send:</p>
          <FieldMessages kind="errors" messages={answer.errors} />
        </>
      )}
    </>
  );
  return <Layout view={view} shown={shown} answer={verdict} />;
}

export function Trial({ view }: { view: PlaygroundQuestion }): ReactElement {
  const { body } = view;
  const explained = (shown: ReactNode, answer: string): ReactElement => (
    <Layout view={view} shown={shown} answer={<p className="muted">{answer}</p>} />
  );
  switch (body.type) {
    case "form":
      return <FormTrial view={view} form={body.form} />;
    case "link":
      return explained(
        <>
          <LinkAddress link={body.link} />
          <p className="small muted">Midcall would ask before it opens this page. The playground opens nothing.</p>
        </>,
        "A link's answer has no content. The server learns only whether it was accepted, declined or cancelled.",
      );
    case "panel":
      return explained(null, "The panel makes the answer. Try it with “midcall pack dev”.");
    case "refused":
      return explained(
        <Notice tone="warning">Midcall would refuse this request. The first finding says why.</Notice>,
        "Nobody would be asked, and the server would get no content.",
      );
  }
}
