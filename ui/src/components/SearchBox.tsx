import { Search } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";
import { shortcutLabel, shortcutName } from "./keys";
import "./SearchBox.css";

/** How many rows of the list each key moves by. */
export const SEARCH_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };
/** In the search box these keys move the caret. */
export const LIST_STEPS: Record<string, number> = { ...SEARCH_STEPS, Home: -Infinity, End: Infinity };

interface SearchBoxProps extends ComponentProps<"input"> {
  label: string;
  /** The key that reaches it, with Ctrl or Cmd. */
  shortcut: string;
  /** The list of what it finds, while there is one. */
  listId: string | undefined;
}

/** The search at the top of a screen's list. */
export function SearchBox({ label, shortcut, listId, ...rest }: SearchBoxProps): ReactElement {
  return (
    <div className="input search-box" data-outlives-page>
      <Search size={14} className="muted" aria-hidden />
      <input
        role="combobox"
        aria-label={label}
        aria-keyshortcuts={shortcutName(shortcut)}
        aria-autocomplete="list"
        aria-expanded={listId !== undefined}
        aria-controls={listId}
        placeholder={label}
        autoComplete="off"
        spellCheck={false}
        {...rest}
      />
      <span className="keys" aria-hidden>
        {shortcutLabel(shortcut)}
      </span>
    </div>
  );
}
