// One listed property of an object: its label, control and error.

import { type ComponentType, type ReactElement, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Field, Input } from "../../api/types";
import { Button } from "../../components/Button";
import { type ControlProps, inLocale, pickedIn } from "../controls/control";
import { describeInput } from "../controls/describe";
import { type FieldAction, FieldActions, useNullAction } from "../controls/FieldActions";
import { FieldHead } from "../controls/FieldHead";
import { focusControl } from "../controls/focus";
import { afterEdit, isEmpty, isNested, isUnset, newInput, startsFilled, UNSET } from "../controls/inputs";
import { PartError } from "./PartError";
import { PlaceContext, useStep } from "./place";

/** From this depth on, an object that has no value waits behind a button, or a form could go on for pages. */
const FOLDED_DEPTH = 2;

interface MemberFieldProps {
  field: Field;
  input: Input;
  onChange: (input: Input) => void;
  Part: ComponentType<ControlProps>;
}

/** What is sent, where the control does not make that plain. */
function stateOf({ control, required, initial }: Field, input: Input): string | undefined {
  if (input.type === "null") return "sent as null";
  if (isUnset(input)) {
    if (initial && !required) return `not sent, default: ${describeInput(control, initial) || "empty"}`;
    return startsFilled(control) ? "not sent until you change it" : undefined;
  }
  if (required) return undefined;
  if (input.type === "boolean") return input.value === false ? "answered no" : undefined;
  if (!isEmpty(input)) return undefined;
  const hasNoEmptyValue = ["number", "date", "dateTime", "choice", "json"].includes(control.type);
  return hasNoEmptyValue ? "not sent" : "sent empty";
}

/** Whether the control holds something that it has no way of its own to take back. */
function needsClearButton({ control, required }: Field, input: Input): boolean {
  if (input.type === "json") return true;
  if (required || isUnset(input) || input.type === "null") return false;
  return isNested(control) || isEmpty(input) || control.type === "boolean" || control.type === "choice";
}

export function MemberField({ field, input, onChange, Part }: MemberFieldProps): ReactElement {
  const { control, label, description, required } = field;
  const id = useId();
  const root = useRef<HTMLDivElement>(null);
  const { place, error } = useStep(field.name);
  const hasValue = !isUnset(input) && input.type !== "null";
  const [opened, setOpened] = useState(hasValue);
  if (hasValue && !opened) setOpened(true);
  const isDeep = place.inReview || place.path.length >= FOLDED_DEPTH;
  const isFolded = !opened && isDeep && control.type === "object" && control.fields.length > 0;

  const emptied = required ? newInput(control) : UNSET;
  const sendNull = useNullAction(label, input, emptied, onChange);
  const actions: FieldAction[] = [];
  if (needsClearButton(field, input)) actions.push({ key: "clear", text: "Clear", name: `Clear ${label}`, run: clear });
  if (field.nullable || (sendNull.pressed && control.type !== "any")) actions.push(sendNull);

  function clear(): void {
    flushSync(() => onChange(emptied));
    focusControl(root.current);
  }

  function open(): void {
    flushSync(() => setOpened(true));
    focusControl(root.current);
  }

  const isTag = control.type === "choice" && control.options.length === 1 && pickedIn(input).length === 1;
  if (isTag && (required || field.initial) && !error && !field.nullable) {
    return (
      <p className="member-tag">
        <bdi>{label}</bdi>: <bdi className="strong">{describeInput(control, input)}</bdi>
      </p>
    );
  }

  const isCheckbox = control.type === "boolean" && input.type !== "json";
  const saysOptional = !required && !(place.inReview && !isUnset(input));
  const limits = field.limits && inLocale(control, field.limits);
  const hint = [saysOptional && "optional", limits, !isFolded && stateOf(field, input)].filter(Boolean).join(" · ");
  const describedBy = Object.entries({ error, hint, description })
    .flatMap(([part, shown]) => (shown ? [`${id}${part}`] : []))
    .join(" ");
  const head = <FieldHead id={id} field={field} hint={hint} />;

  return (
    <div
      ref={root}
      className="field"
      data-control={isCheckbox ? "boolean" : undefined}
      data-actions={actions.length || undefined}
      data-at-fault={error ? true : undefined}
    >
      {!isCheckbox && head}
      {isFolded ? (
        <Button size="small" aria-label={`Fill in ${label}`} onClick={open}>
          Fill in
        </Button>
      ) : (
        <PlaceContext value={place}>
          <Part
            control={control}
            // An empty box would pass for a no.
            input={isCheckbox && isUnset(input) && !required ? field.initial : input}
            onChange={(next) => onChange(afterEdit(field, next, field.initial !== undefined))}
            id={id}
            label={label}
            describedBy={describedBy || undefined}
            invalid={error !== undefined}
            required={required}
          />
        </PlaceContext>
      )}
      {isCheckbox && head}
      <PartError id={`${id}error`} control={control} error={error} />
      <FieldActions actions={actions} />
    </div>
  );
}
