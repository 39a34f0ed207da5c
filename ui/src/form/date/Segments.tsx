// The parts of a date that take keys.

import {
  type ChangeEvent,
  type ClipboardEvent,
  type ComponentProps,
  type KeyboardEvent,
  type ReactElement,
  useState,
} from "react";
import { hasCommandKey } from "../../components/keys";
import { AS_TYPED } from "../controls/control";
import { asciiDigits, periodNames } from "../controls/locale";

type Shared = Omit<ComponentProps<"input">, "value" | "onChange" | "min" | "max">;

function focusNeighbour(segment: HTMLInputElement, step: 1 | -1): void {
  const segments = [...(segment.parentElement?.querySelectorAll("input") ?? [])];
  segments[segments.indexOf(segment) + step]?.focus();
}

function arrowStep(event: KeyboardEvent<HTMLInputElement>): number | undefined {
  const sideways = ({ ArrowLeft: -1, ArrowRight: 1 } as const)[event.key];
  const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (sideways) focusNeighbour(event.currentTarget, sideways);
  if (sideways || step) event.preventDefault();
  return step;
}

interface NumberSegmentProps extends Shared {
  value: string;
  min: number;
  max: number;
  /** Where the arrow keys start from when it is empty. */
  start: () => string;
  onValue: (value: string) => void;
  /** Offers text that may be a whole date, and is told whether it was. */
  onWhole: (text: string) => boolean;
  /** Pasted text was neither a whole date nor this part of one. */
  onUnreadable: () => void;
}

export function NumberSegment(props: NumberSegmentProps): ReactElement {
  const { value, min, max, start, onValue, onWhole, onUnreadable, ...rest } = props;
  // While false, a digit starts the segment afresh.
  const [typing, setTyping] = useState(false);
  const length = String(max).length;

  function onChange(event: ChangeEvent<HTMLInputElement>): void {
    const segment = event.target;
    if (onWhole(segment.value)) return;
    const typed = event.nativeEvent instanceof InputEvent ? event.nativeEvent.data : null;
    const digits = asciiDigits(typed?.length === 1 ? (typing ? value : "") + typed : segment.value);
    if (!/^\d*$/.test(digits) || digits.length > length) return;
    const complete = digits.length === length || (length === 2 && Number(digits) * 10 > max);
    setTyping(!complete);
    onValue(digits);
    if (complete) focusNeighbour(segment, 1);
  }

  function onPaste(event: ClipboardEvent): void {
    event.preventDefault();
    const text = asciiDigits(event.clipboardData.getData("text/plain").trim());
    if (onWhole(text)) return;
    setTyping(false);
    if (/^\d+$/.test(text) && text.length <= length) onValue(text);
    else onUnreadable();
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    if (hasCommandKey(event)) return;
    const step = arrowStep(event);
    if (step) {
      const span = max - min + 1;
      const next = value ? String(min + ((Number(value) - min + step + span) % span)) : start();
      setTyping(false);
      onValue(next.padStart(length, "0"));
    } else if (event.key === "Backspace" && !value) {
      event.preventDefault();
      focusNeighbour(event.currentTarget, -1);
    } else if (/^[ ,./:-]$/.test(event.key)) {
      event.preventDefault();
      if (typing && value) focusNeighbour(event.currentTarget, 1);
    }
  }

  return (
    <input
      type="text"
      role="spinbutton"
      inputMode="numeric"
      aria-valuemin={min}
      aria-valuemax={max}
      aria-valuenow={value ? Number(value) : undefined}
      aria-valuetext={value || "empty"}
      value={value && !typing && length === 2 ? value.padStart(2, "0") : value}
      onChange={onChange}
      onKeyDown={onKeyDown}
      onPaste={onPaste}
      onFocus={(event) => event.target.select()}
      onClick={(event) => event.currentTarget.select()}
      onBlur={() => setTyping(false)}
      {...AS_TYPED}
      {...rest}
    />
  );
}

interface PeriodSegmentProps extends Shared {
  pm: boolean;
  onValue: (pm: boolean) => void;
}

export function PeriodSegment({ pm, onValue, ...rest }: PeriodSegmentProps): ReactElement {
  const names = periodNames();
  const name = pm ? names.pm : names.am;

  function onChange(event: ChangeEvent<HTMLInputElement>): void {
    const typed = (event.nativeEvent instanceof InputEvent && event.nativeEvent.data) || event.target.value;
    const letter = typed.charAt(0).toLowerCase();
    const means = (english: string, local: string): boolean => [english, local[0]?.toLowerCase()].includes(letter);
    if (letter === " ") onValue(!pm);
    else if (means("p", names.pm) !== means("a", names.am)) onValue(means("p", names.pm));
  }

  return (
    <input
      type="text"
      role="spinbutton"
      aria-valuemin={0}
      aria-valuemax={1}
      aria-valuenow={Number(pm)}
      aria-valuetext={name}
      value={name}
      style={{ width: `${Math.max(names.am.length, names.pm.length) + 0.25}em` }}
      onChange={onChange}
      onKeyDown={(event) => {
        if (arrowStep(event)) onValue(!pm);
        else if (event.key === "Backspace") focusNeighbour(event.currentTarget, -1);
      }}
      onClick={() => onValue(!pm)}
      {...AS_TYPED}
      {...rest}
    />
  );
}
