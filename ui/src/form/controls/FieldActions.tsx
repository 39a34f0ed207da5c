// The small buttons beside a field's label.

import { type ReactElement, useRef } from "react";
import type { Input } from "../../api/types";

export interface FieldAction {
  /** Stays the same when the text changes, so that the button keeps the focus. */
  key: string;
  text: string;
  /** Its accessible name, which says which field it is for. */
  name: string;
  pressed?: boolean;
  run: () => void;
}

/** Switches between null and what the control held before, or else `otherwise`. */
export function useNullAction(
  label: string,
  input: Input | undefined,
  otherwise: Input,
  onChange: (input: Input) => void,
): FieldAction {
  const before = useRef<Input>(undefined);
  const pressed = input?.type === "null";
  function run(): void {
    if (!pressed) before.current = input;
    onChange(pressed ? (before.current ?? otherwise) : { type: "null" });
  }
  return { key: "null", text: "Send null", name: `Send null for ${label}`, pressed, run };
}

export function FieldActions({ actions }: { actions: FieldAction[] }): ReactElement | null {
  if (actions.length === 0) return null;
  return (
    <div className="field-actions">
      {actions.map(({ key, text, name, pressed, run }) => (
        <button key={key} type="button" aria-label={name} aria-pressed={pressed} onClick={run}>
          {text}
        </button>
      ))}
    </div>
  );
}
