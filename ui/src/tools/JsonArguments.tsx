// Arguments as JSON text, which is sent even where it breaks the schema.

import { type ReactElement, useCallback, useId, useState } from "react";
import type { Field, Target } from "../api/types";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { useAction } from "../components/useAction";
import { useLatest } from "../components/useLatest";
import { holdsSecret } from "../form/controls/inputs";
import { TextControl } from "../form/controls/TextControl";
import { askArguments } from "./askArguments";
import { RunArea } from "./RunArea";

const LABEL = "Arguments as JSON";

interface JsonArgumentsProps {
  target: Target;
  fields: Field[];
  initial: string;
  takesFocus: boolean;
  /** The host shows the form again. */
  onLeft: () => void;
}

export function JsonArguments({ target, fields, initial, takesFocus, onLeft }: JsonArgumentsProps): ReactElement {
  const id = useId();
  const [text, setText] = useState(initial);
  const { value: check } = useLatest(
    useCallback(() => askArguments(target, { type: "editJson", text }), [target, text]),
  );
  const start = useAction();
  const leave = useAction();
  // Once there was a secret, half-typed JSON must not uncover it.
  const [masked, setMasked] = useState(() =>
    fields.some(({ control, name }) => holdsSecret(control) && initial.includes(JSON.stringify(name))),
  );
  if (!masked && check?.type === "readable" && check.secret) setMasked(true);

  function edit(next: string): void {
    setText(next);
    start.clearError();
    leave.clearError();
  }

  const run = (): void => start.run(() => askArguments(target, { type: "startWithJson", text }));
  const showForm = (): void => leave.run(() => askArguments(target, { type: "showForm", text }).then(onLeft));
  const discard = (): void => leave.run(() => askArguments(target, { type: "discardJson" }).then(onLeft));

  return (
    <RunArea kind={target.kind} onRun={run} other={{ text: "Edit as form", onClick: showForm }} takesFocus={takesFocus}>
      <div className="field">
        <div className="field-head field-title">
          <label htmlFor={id}>{LABEL}</label>
          <span className="field-hint"> sent even if they break the schema</span>
        </div>
        <TextControl
          id={id}
          label={LABEL}
          control={masked ? { type: "secret" } : { type: "json", placeholder: null }}
          input={{ type: "text", text }}
          onChange={(next) => next.type === "text" && edit(next.text)}
          describedBy={`${id}check`}
          invalid={start.error !== null}
          required={false}
        />
        <div id={`${id}check`} className="field-messages">
          {check?.type === "unreadable" && !start.error && <p>{check.cause}</p>}
          {check?.type === "readable" && check.misfits.map((misfit) => <p key={misfit}>{misfit}</p>)}
        </div>
      </div>
      {start.error && <Notice tone="error">{start.error.message}</Notice>}
      {leave.error && (
        <Notice
          tone="error"
          action={
            <Button size="small" onClick={discard}>
              Discard the JSON
            </Button>
          }
        >
          {leave.error.message}
        </Notice>
      )}
    </RunArea>
  );
}
