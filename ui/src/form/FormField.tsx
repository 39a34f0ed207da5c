// One field: its label, limits, control and messages.

import { ShieldAlert } from "lucide-react";
import { type FocusEvent, type ReactElement, use, useEffect, useId, useRef } from "react";
import { flushSync } from "react-dom";
import { useStore } from "zustand";
import type { Control, Input } from "../api/types";
import { AnyControl } from "./AnyControl";
import { emptyInput, pickedIn } from "./controls/control";
import { afterClick, focusControl } from "./controls/focus";
import { decimalSeparator } from "./controls/locale";
import type { FormState } from "./FormState";
import { Offers } from "./Offers";
import { isEdit, ProposalContext, proposedInput } from "./proposal";

/** Whether the control holds an answer that it has no way of its own to take back. */
function needsClearButton(control: Control, input: Input | undefined): boolean {
  if (input?.type === "boolean") return input.value !== null;
  return control.type === "choice" && pickedIn(input).length > 0;
}

/** The host writes numbers with a point, which in German groups thousands. */
function inLocale(control: Control, words: string): string {
  if (control.type === "list") return inLocale(control.item, words);
  return control.type === "number" ? words.replace(/(\d)\.(?=\d)/g, `$1${decimalSeparator()}`) : words;
}

function holdsSecret(control: Control): boolean {
  return control.type === "secret" || (control.type === "list" && holdsSecret(control.item));
}

export function FormField({ state, index }: { state: FormState; index: number }): ReactElement | null {
  const id = useId();
  const root = useRef<HTMLDivElement>(null);
  const { input, error, note, source, offers } = useStore(state.field(index));
  useEffect(() => state.fetchNote(index), [state, index]);
  const inReview = use(ProposalContext);
  const field = state.fields[index];
  if (!field) return null;

  const { control, label, description, required } = field;
  const isCheckbox = control.type === "boolean";
  const saysNo = !required && input?.type === "boolean" && input.value === false;
  const saysOptional = !required && !(inReview && field.initial);
  const limits = field.limits && inLocale(control, field.limits);
  const hint = [saysOptional && "optional", limits, saysNo && "answered no"].filter(Boolean).join(" · ");
  // A field with a default is never without an answer, so taking one back brings the default back.
  const fallback = inReview ? undefined : field.initial;
  const canTakeBack = !required && needsClearButton(control, input) && (!fallback || isEdit(field, input));
  const takeBack = fallback ? "Reset" : "Clear";
  // An empty box would pass for a no.
  const isUnanswered = isCheckbox && !needsClearButton(control, input);
  const warnsOfSecret = state.ref.type === "question" && !inReview && holdsSecret(control);
  const describedBy = Object.entries({ error, hint, source, description, note, warnsOfSecret })
    .flatMap(([part, shown]) => (shown ? [`${id}${part}`] : []))
    .join(" ");

  function leave(event: FocusEvent): void {
    // The control stays the active element when it is the window that lost focus.
    const inside = (node: Node | null): boolean => root.current?.contains(node) ?? false;
    if (inside(event.relatedTarget)) return;
    afterClick(() => {
      if (!inside(document.activeElement)) state.leave(index);
    });
  }

  function clear(): void {
    focusControl(root.current);
    state.edit(index, fallback ?? emptyInput(control));
  }

  function takeOffer(offered: Input): void {
    // The value may need another element, as several lines do, and that is the one to focus.
    flushSync(() => state.edit(index, offered));
    focusControl(root.current);
  }

  const undo = (): void => {
    focusControl(root.current);
    state.undo(index, proposedInput(field));
  };

  const head = (
    <div className="field-head">
      <div className="field-title">
        <label htmlFor={id} dir="auto">
          {label}
        </label>{" "}
        {hint && (
          <span id={`${id}hint`} className="field-hint">
            {hint}
          </span>
        )}
        {source && (
          <span className="field-hint">
            {hint && " · "}
            <bdi id={`${id}source`} className="field-source">
              {source}
            </bdi>
          </span>
        )}
        {inReview && isEdit(field, input) && (
          <span className="field-hint">
            {hint && " · "}edited ·{" "}
            <button type="button" className="field-undo" aria-label={`Undo the edit of ${label}`} onClick={undo}>
              Undo
            </button>
          </span>
        )}
      </div>
      {description && (
        <p id={`${id}description`} className="field-description verbatim" dir="auto">
          {description}
        </p>
      )}
    </div>
  );

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears focus leave the controls inside
    <div ref={root} className="field" data-field={index} data-control={control.type} onBlur={leave}>
      {!isCheckbox && head}
      <AnyControl
        control={control}
        input={isUnanswered ? (fallback ?? field.serverDefault) : input}
        onChange={(next) => state.edit(index, next)}
        id={id}
        label={label}
        describedBy={describedBy || undefined}
        invalid={error !== null}
        required={required}
      />
      {isCheckbox && head}
      <div className="field-messages">
        <div aria-live="polite">
          {error && (
            <p id={`${id}error`} className="danger">
              {inLocale(control, error)}
            </p>
          )}
          {note && <p id={`${id}note`}>{inLocale(control, note)}</p>}
        </div>
        {offers.length > 0 && <Offers field={root} label={label} offers={offers} current={input} onPick={takeOffer} />}
        {warnsOfSecret && (
          <p id={`${id}warnsOfSecret`} className="field-warning">
            <ShieldAlert size={14} aria-hidden />
            Servers should ask for secrets through a link, not a form. Enter this only if you trust the server.
          </p>
        )}
      </div>
      {canTakeBack && (
        <button type="button" className="field-clear" aria-label={`${takeBack} ${label}`} onClick={clear}>
          {takeBack}
        </button>
      )}
    </div>
  );
}
