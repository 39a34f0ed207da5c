// A field's past values. They are one stop for Tab, and the arrow keys move among them.

import { type KeyboardEvent, type ReactElement, useState } from "react";
import type { Input, Suggestion } from "../api/types";
import { OneLine } from "./Summary";

const MOST_SHOWN = 5;

interface SuggestionsProps {
  label: string;
  suggestions: Suggestion[];
  current: Input | undefined;
  onPick: (input: Input) => void;
}

export function Suggestions({ label, suggestions, current, onPick }: SuggestionsProps): ReactElement {
  const shown = suggestions.slice(0, MOST_SHOWN);
  const [focused, setFocused] = useState<Suggestion>();
  const tabStop = shown.find((one) => one === focused) ?? shown.find(({ input }) => input !== current);

  function move(event: KeyboardEvent<HTMLElement>): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || !tabStop) return;
    event.preventDefault();
    const buttons = [...event.currentTarget.querySelectorAll("button")];
    buttons.at((shown.indexOf(tabStop) + step) % shown.length)?.focus();
  }

  return (
    <div className="suggestions" role="toolbar" aria-label={`Suggestions for ${label}`} onKeyDown={move}>
      <span aria-hidden>Used before</span>
      {shown.map((suggestion, at) => (
        <button
          // biome-ignore lint/suspicious/noArrayIndexKey: two values can have the same short text
          key={at}
          type="button"
          className="truncate"
          title={suggestion.text}
          tabIndex={suggestion === tabStop ? 0 : -1}
          aria-current={suggestion.input === current}
          onFocus={() => setFocused(suggestion)}
          onClick={() => onPick(suggestion.input)}
        >
          <OneLine text={suggestion.text} />
        </button>
      ))}
    </div>
  );
}
