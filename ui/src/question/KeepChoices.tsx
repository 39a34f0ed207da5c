// What the person may ask Midcall to do with an answer, besides sending it.

import { type KeyboardEvent, type ReactElement, useId, useState } from "react";
import type { Keep, Lasting, QuestionView } from "../api/types";
import { hasCommandKey, isEnter } from "../components/keys";
import { ServerName } from "../components/ServerName";
import type { FormState } from "../form/FormState";
import { ValuesToKeep } from "./ValuesToKeep";
import "./KeepChoices.css";

const LASTINGS: Array<[Lasting | null, string]> = [
  [null, "Ask each time"],
  ["untilQuit", "Until I quit"],
  ["forGood", "Permanently"],
];

interface KeepChoicesProps {
  question: QuestionView;
  keep: Keep;
  onChange: (keep: Keep) => void;
  /** The form whose values Remember keeps. */
  state?: FormState;
  /** What Enter does, as it would in a field. */
  onSubmit?: () => void;
}

function focusOnMount(element: HTMLElement | null): void {
  // A choice that was made before Later leaves the focus to the form.
  element?.querySelector<HTMLElement>("label:first-of-type :checked")?.focus();
  element?.scrollIntoView({ block: "nearest" });
}

function Standing({ keep, onChange }: KeepChoicesProps): ReactElement {
  const id = useId();
  return (
    <div
      ref={focusOnMount}
      className="keep-standing"
      role="radiogroup"
      aria-labelledby={id}
      aria-describedby={`${id}how`}
    >
      <span id={id} className="strong">
        Always use this answer
      </span>
      {LASTINGS.map(([standing, label]) => (
        <label key={label}>
          <input
            type="radio"
            name={id}
            checked={keep.standing === standing}
            onChange={() => onChange({ ...keep, standing })}
          />
          {label}
        </label>
      ))}
      <p id={`${id}how`} className="muted">
        Unless you choose to be asked, Midcall repeats your reply whenever this tool asks this question, even in a call
        with other arguments. To stop that, forget it in Settings &gt; Memory.
      </p>
    </div>
  );
}

export function KeepChoices(props: KeepChoicesProps): ReactElement | null {
  const { question, keep, onChange, state, onSubmit } = props;
  const valuesId = useId();
  const [offersStanding, setOffersStanding] = useState(keep.standing !== null);
  const { canRemember, canStand } = question.memory ?? {};
  if (!canRemember && !canStand) return null;

  function submitOnEnter(event: KeyboardEvent): void {
    const isPlain = !hasCommandKey(event) && !event.shiftKey && !event.repeat;
    if (isEnter(event) && isPlain && event.target instanceof HTMLInputElement) onSubmit?.();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside
    <div className="keep small" onKeyDown={submitOnEnter}>
      {canRemember && (
        <label className="muted">
          <input
            type="checkbox"
            className="checkbox"
            checked={keep.remember}
            aria-describedby={keep.remember ? valuesId : undefined}
            onChange={(event) => onChange({ ...keep, remember: event.target.checked })}
          />
          <span>
            Remember these answers for <ServerName name={question.server} />
            {question.memory?.isShared && ", and share them"}
          </span>
        </label>
      )}
      {canStand && !offersStanding && (
        <button type="button" className="keep-always" onClick={() => setOffersStanding(true)}>
          Always use this answer…
        </button>
      )}
      {keep.remember && state && <ValuesToKeep id={valuesId} question={question.id} state={state} />}
      {canStand && offersStanding && <Standing {...props} />}
    </div>
  );
}
