// One field: its label, limits, control and messages.

import { ShieldAlert } from "lucide-react";
import { type FocusEvent, type ReactElement, use, useEffect, useId, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useStore } from "zustand";
import type { Control, Field, Input } from "../api/types";
import { FieldControl } from "./AnyControl";
import { emptyInput, inLocale, pickedIn } from "./controls/control";
import { type FieldAction, FieldActions, useNullAction } from "./controls/FieldActions";
import { FieldHead } from "./controls/FieldHead";
import { afterClick, focusControl } from "./controls/focus";
import {
  afterEdit,
  hasMaskedMember,
  holdsSecret,
  isEmpty,
  isNested,
  isUnset,
  jsonIn,
  startsFilled,
  UNSET,
} from "./controls/inputs";
import type { FormState } from "./FormState";
import { errorAt, PartErrorsContext, PlaceContext } from "./nested/place";
import { Offers } from "./Offers";
import { isEdit, ProposalContext, proposedInput } from "./proposal";
import { Quotes, QuotesContext } from "./Quotes";
import { ArgumentsDiff, EditDiff } from "./ReviewDiffs";

/** Whether the control holds an answer that it has no way of its own to take back. */
function needsClearButton(control: Control, input: Input | undefined): boolean {
  if (isNested(control)) return !isUnset(input) && input?.type !== "null";
  if (input?.type === "boolean") return input.value !== null;
  return control.type === "choice" && pickedIn(input).length > 0;
}

/** What is sent, where the control does not make that plain. */
function stateOf({ control, required }: Field, input: Input | undefined, inReview: boolean): string | undefined {
  if (input?.type === "null") return "sent as null";
  if (!required && input?.type === "boolean" && input.value === false) return "answered no";
  if (!isNested(control) || (required && !inReview)) return undefined;
  if (input === undefined || isUnset(input)) return startsFilled(control) ? "not sent until you change it" : undefined;
  return isEmpty(input) ? "sent empty" : undefined;
}

export function FormField({ state, index }: { state: FormState; index: number }): ReactElement | null {
  const id = useId();
  const root = useRef<HTMLDivElement>(null);
  const { input, error: firstError, parts, note, source, offers } = useStore(state.field(index));
  useEffect(() => state.fetchNote(index), [state, index]);
  const replacements = use(ProposalContext);
  const quotes = use(QuotesContext)?.get(index);
  const inReview = replacements !== null;
  const field = state.fields[index];
  const edit = (next: Input): void => state.edit(index, next);
  const withoutNull =
    field && (field.initial && field.initial.type !== "null" ? field.initial : emptyInput(field.control));
  const sendNull = useNullAction(field?.label ?? "", input, withoutNull ?? UNSET, edit);
  // JSON text has no keys of its own to mask, so it goes by what the controls held.
  const [hadMaskedMember, setHadMaskedMember] = useState(false);
  if (!hadMaskedMember && (hasMaskedMember(input) || hasMaskedMember(field?.initial))) setHadMaskedMember(true);
  const isJson = field !== undefined && jsonIn(field.control, input) !== undefined;
  const masked = isJson && hadMaskedMember;
  const place = useMemo(() => ({ path: [], masked, inReview }), [masked, inReview]);
  // Controls hold some state of their own, which must not outlive an input that is replaced whole.
  const [replacedCount, setReplacedCount] = useState(0);
  if (!field) return null;

  const { control, label, description, required } = field;
  const isCheckbox = control.type === "boolean";
  const error = parts.length > 0 ? errorAt(parts, []) : firstError;
  const asControls = state.inputAsControls(index);
  const isEdited = inReview && isEdit(field, asControls);
  const replacement = replacements?.get(field);
  const saysOptional = !required && !(inReview && field.initial);
  const limits = field.limits && inLocale(control, field.limits);
  const hint = [saysOptional && "optional", limits, stateOf(field, input, inReview)].filter(Boolean).join(" · ");
  // A field with a default is never without an answer, so taking one back brings the default back.
  const fallback = inReview ? undefined : field.initial;
  const canTakeBack = !required && needsClearButton(control, input) && (!fallback || isEdit(field, asControls));
  const takeBack = fallback ? "Reset" : "Clear";
  // An empty box would pass for a no.
  const isUnanswered = isCheckbox && input?.type !== "null" && !needsClearButton(control, input);
  const warnsOfSecret = state.ref.type === "question" && !inReview && holdsSecret(control);
  const describedBy = Object.entries({ error, hint, source, description, note, warnsOfSecret, quotes: quotes?.length })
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

  /** The button that has the focus goes away, and the control that takes it from there may be replaced too. */
  function replaceInput(replace: () => void): void {
    focusControl(root.current);
    flushSync(() => {
      replace();
      if (isNested(control)) setReplacedCount(replacedCount + 1);
    });
    focusControl(root.current);
  }

  function clear(): void {
    replaceInput(() => edit(fallback ?? emptyInput(control)));
  }

  function takeOffer(offered: Input): void {
    replaceInput(() => edit(offered));
  }

  const undo = (): void => {
    replaceInput(() => state.undo(index, proposedInput(field)));
  };

  const actions: FieldAction[] = [];
  if (canTakeBack) actions.push({ key: "clear", text: takeBack, name: `${takeBack} ${label}`, run: clear });
  if (field.nullable) actions.push(sendNull);
  if (isNested(control)) {
    const text = isJson ? "Edit as form" : "Edit as JSON";
    actions.push({ key: "view", text, name: `${text}: ${label}`, run: () => void state.switchView(index) });
  }

  const head = (
    <FieldHead id={id} field={field} hint={hint}>
      {source && (
        <span className="field-hint">
          {hint && " · "}
          <bdi id={`${id}source`} className="field-source">
            {source}
          </bdi>
        </span>
      )}
      {isEdited && (
        <span className="field-hint">
          {hint && " · "}edited ·{" "}
          <button type="button" className="field-undo" aria-label={`Undo the edit of ${label}`} onClick={undo}>
            Undo
          </button>
        </span>
      )}
    </FieldHead>
  );

  return (
    <>
      {replacement && <ArgumentsDiff state={state} fields={[field, replacement]} />}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears focus leave the controls inside */}
      <div
        ref={root}
        className="field"
        data-field={index}
        data-control={control.type}
        data-actions={actions.length || undefined}
        onBlur={leave}
      >
        {!isCheckbox && head}
        <PlaceContext value={place}>
          <PartErrorsContext value={parts}>
            <FieldControl
              key={replacedCount}
              field={index}
              control={control}
              input={isUnanswered ? (fallback ?? field.serverDefault) : input}
              onChange={(next) => edit(isNested(control) ? afterEdit(field, next, fallback !== undefined) : next)}
              id={id}
              label={label}
              describedBy={describedBy || undefined}
              invalid={Boolean(error)}
              required={required}
            />
          </PartErrorsContext>
        </PlaceContext>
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
          {offers.length > 0 && (
            <Offers field={root} label={label} offers={offers} current={input} onPick={takeOffer} />
          )}
          {quotes && <Quotes id={`${id}quotes`} quotes={quotes} />}
          {warnsOfSecret && (
            <p id={`${id}warnsOfSecret`} className="field-warning">
              <ShieldAlert size={14} aria-hidden />
              Servers should ask for secrets through a link, not a form. Enter this only if you trust the server.
            </p>
          )}
        </div>
        <FieldActions actions={actions} />
        {isEdited && asControls && <EditDiff field={field} input={asControls} />}
      </div>
    </>
  );
}
