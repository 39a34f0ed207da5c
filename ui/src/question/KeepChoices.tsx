// What the person may ask Midcall to do with an answer, besides sending it. Each question starts with nothing chosen.

import { type KeyboardEvent, type ReactElement, useId, useState } from "react";
import { hostState } from "../api/store";
import type { Keep, Lasting, QuestionView } from "../api/types";
import { ServerName } from "../components/ServerName";
import { hasCommandKey, isEnter } from "../form/events";
import "./KeepChoices.css";

const LASTINGS: Array<[Lasting | null, string]> = [
  [null, "Ask each time"],
  ["untilQuit", "Until I quit"],
  ["forGood", "For good"],
];

interface KeepChoicesProps {
  question: QuestionView;
  keep: Keep;
  onChange: (keep: Keep) => void;
  /** What Enter does, as it would in a field. */
  onSubmit?: () => void;
}

/** The questions whose Remember is ticked. Like the draft, it outlasts Later and a look at another question. */
let ticked: number[] = [];

/** The choices, without any that the question no longer offers. */
export function useKeep({ id, memory }: QuestionView): [Keep, (keep: Keep) => void] {
  const [{ remember, standing }, setKeep] = useState<Keep>({ remember: ticked.includes(id), standing: null });
  function choose(keep: Keep): void {
    const waiting = hostState().questions.map((question) => question.id);
    ticked = waiting.filter((other) => (other === id ? keep.remember : ticked.includes(other)));
    setKeep(keep);
  }
  return [{ remember: remember && memory?.canRemember === true, standing: memory?.canStand ? standing : null }, choose];
}

function focusOnMount(element: HTMLElement | null): void {
  element?.querySelector<HTMLElement>(":checked")?.focus();
  element?.scrollIntoView({ block: "nearest" });
}

function Standing({ question, keep, onChange }: KeepChoicesProps): ReactElement {
  const id = useId();
  return (
    <div
      ref={focusOnMount}
      className="keep-standing"
      role="radiogroup"
      aria-labelledby={id}
      aria-describedby={`${id}how`}
    >
      <span id={id} className="question-label">
        Always answer this so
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
        When <ServerName name={question.server} /> asks exactly this again, Midcall repeats your answer, or your
        Decline, without showing it to you. To stop that, forget it in Settings &gt; Memory.
      </p>
    </div>
  );
}

export function KeepChoices(props: KeepChoicesProps): ReactElement | null {
  const { question, keep, onChange, onSubmit } = props;
  const [offersStanding, setOffersStanding] = useState(false);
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
            onChange={(event) => onChange({ ...keep, remember: event.target.checked })}
          />
          <span>
            Remember these answers for <ServerName name={question.server} />
          </span>
        </label>
      )}
      {canStand && !offersStanding && (
        <button type="button" className="keep-always" onClick={() => setOffersStanding(true)}>
          Always answer this so…
        </button>
      )}
      {canStand && offersStanding && <Standing {...props} />}
    </div>
  );
}
