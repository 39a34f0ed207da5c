// A request that could be read: what the person would see, and what the server would get.

import { type ReactElement, type ReactNode, useEffect, useId, useMemo } from "react";
import type { Draft, FormModel, PlaygroundView } from "../api/types";
import { FieldMessages } from "../components/FieldMessages";
import { LinkAddress } from "../components/LinkAddress";
import { Notice } from "../components/Notice";
import { RawText } from "../components/RawText";
import { ServerName } from "../components/ServerName";
import type { FormState } from "../form/FormState";
import { FormView } from "../form/FormView";
import { useFormState } from "../form/useFormState";
import { Message } from "../question/Message";
import { useLiveAnswer } from "./useLiveAnswer";

let lastForm: FormState | null = null;

/** What was entered in the last form, for each field that an edit of the request left alone. */
function carriedOver({ fields }: FormModel): Draft {
  const indexes = new Map(fields.map((field, index) => [JSON.stringify(field), index]));
  return (lastForm?.draft() ?? []).flatMap(([old, input]): Draft => {
    const index = indexes.get(JSON.stringify(lastForm?.fields[old]));
    return index === undefined ? [] : [[index, input]];
  });
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="playground-part tight-stack" aria-label={title}>
      <h2 className="section-label">{title}</h2>
      {children}
    </section>
  );
}

function Layout({ view, shown, answer }: { view: PlaygroundView; shown: ReactNode; answer: ReactNode }): ReactElement {
  const { message, handlerType, body, findings } = view;
  const messageId = useId();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no control
    <section className="playground-trial" aria-label="Outcome" tabIndex={0}>
      <Part title="Question">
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
        <Part title="Findings">
          {findings.length > 0 ? <FieldMessages kind="findings" messages={findings} /> : <p className="muted">None.</p>}
        </Part>
        <Part title="Answer">{answer}</Part>
      </div>
    </section>
  );
}

function FormTrial({ view, form }: { view: PlaygroundView; form: FormModel }): ReactElement {
  const draft = useMemo(() => carriedOver(form), [form]);
  const state = useFormState({ type: "playground", id: view.id }, form, draft);
  const answer = useLiveAnswer(view.id, state);
  useEffect(() => {
    lastForm = state;
  }, [state]);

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

export function Trial({ view }: { view: PlaygroundView }): ReactElement {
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
        <Notice tone="warning">
          Midcall would refuse this request. <ServerName name={body.reason} />
        </Notice>,
        "Nobody would be asked, and the server would get no content.",
      );
  }
}
