// The button that takes the best offer into every field that the person has not touched. It sends nothing.

import { type ReactElement, useEffect, useEffectEvent } from "react";
import { flushSync } from "react-dom";
import { useStore } from "zustand";
import type { OfferedValue } from "../api/types";
import { Button } from "../components/Button";
import { shortcutKey, shortcutLabel, shortcutName } from "../components/keys";
import type { FormState } from "./FormState";
import "./Offers.css";

const KEY = "U";

interface EarlierAnswersProps {
  state: FormState;
  onTaken: () => void;
}

export function EarlierAnswers({ state, onTaken }: EarlierAnswersProps): ReactElement {
  const isUntaken = ({ field }: OfferedValue): boolean => !state.isTouched(field);
  const hasUntaken = useStore(state.editCount, () => state.recalled.best.some(isUntaken));
  const hasSuggestions = state.recalled.best.some(({ source }) => source.type === "model");

  function take(): void {
    if (!hasUntaken) return;
    flushSync(() => {
      for (const { field, input } of state.recalled.best.filter(isUntaken)) state.edit(field, input);
    });
    onTaken();
  }

  const takeOnShortcut = useEffectEvent((event: KeyboardEvent): void => {
    if (shortcutKey(event) !== KEY.toLowerCase() || event.shiftKey) return;
    event.preventDefault();
    take();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => takeOnShortcut(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);

  // It stays when nothing is left to take, or the fields would move.
  return (
    <div className="earlier-answers">
      <Button
        size="small"
        aria-disabled={!hasUntaken || undefined}
        aria-keyshortcuts={shortcutName(KEY)}
        onClick={take}
      >
        {hasSuggestions ? "Use suggestions" : "Use earlier answers"}
        <kbd aria-hidden>{shortcutLabel(KEY)}</kbd>
      </Button>
    </div>
  );
}
