import { Check, Search, X } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useMemo, useRef, useState } from "react";
import { hasCommandKey, isComposing, isEnter } from "../../components/keys";
import { rowAfterKey, rowId, VirtualList } from "../../components/VirtualList";
import { AS_TYPED, ariaOf, type ControlProps } from "./control";
import { optionNamed, searchOptions } from "./search";

const ROW_HEIGHT = 28;
/** Half a row shows that there is more. */
const LIST_HEIGHT = 5.5 * ROW_HEIGHT;
/** A list of up to this many is shown whole, since scrolling would gain next to nothing. */
const MOST_WHOLE_ROWS = 7;
const MAX_TOKENS = 24;

interface SearchableListProps extends ControlProps<"choice" | "multiChoice"> {
  picked: number[];
  onPick: (option: number) => void;
}

export function SearchableList(props: SearchableListProps): ReactElement {
  const { control, input, onChange, id, label, picked, onPick, invalid, describedBy } = props;
  const { options } = control;
  const several = control.type === "multiChoice";
  const height = options.length <= MOST_WHOLE_ROWS ? options.length * ROW_HEIGHT : LIST_HEIGHT;
  const box = useRef<HTMLInputElement>(null);
  // Text that has led to no pick is part of the input, so the form cannot be sent past it.
  const unfinished = input?.type === "search" ? input.text : null;
  const [finished, setFinished] = useState("");
  const query = unfinished ?? finished;
  const [active, setActive] = useState<number | null>(unfinished === null ? null : 0);
  // Once a row is picked, Enter submits the form like in any other line.
  const [moved, setMoved] = useState(false);
  const settled = unfinished === null && !moved;
  const matches = useMemo(() => (query.trim() ? searchOptions(options, query) : null), [options, query]);
  const count = matches?.length ?? options.length;
  const activeRow = active !== null && active < count ? active : null;
  const optionAt = (row: number): number => matches?.[row] ?? row;
  const isPicked = (row: number): boolean => picked.includes(optionAt(row));

  function search(text: string): void {
    const seeks = text.trim() !== "";
    if (seeks) onChange({ type: "search", text, picked });
    else if (unfinished !== null) onChange({ type: "choice", picked });
    setFinished(seeks ? "" : text);
    setActive(seeks ? 0 : null);
    setMoved(false);
  }

  function pick(row: number): void {
    onPick(optionAt(row));
    box.current?.focus();
    if (several) {
      // The matches stay for another pick, and typing starts a new search.
      setFinished(query);
      box.current?.select();
      setActive(row);
    } else {
      setFinished("");
      setActive(optionAt(row));
    }
    setMoved(false);
  }

  /** An option's whole name is a pick. Other text stays, until the person picks or clears it. */
  function endSearch(): void {
    if (unfinished === null) {
      if (finished) search("");
      return;
    }
    const named = optionNamed(options, unfinished);
    if (named === null) return;
    search("");
    if (!picked.includes(named)) onPick(named);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isEnter(event) && hasCommandKey(event)) endSearch();
    if (isComposing(event.nativeEvent) || hasCommandKey(event)) return;
    const next = rowAfterKey(event.key, activeRow ?? (matches ? null : (picked.at(-1) ?? null)), count);
    const last = picked.at(-1);
    if (next !== null) {
      setActive(next);
      setMoved(true);
    } else if (event.key === "Enter" && !settled) {
      if (activeRow !== null) pick(activeRow);
    } else if (event.key === "Escape" && query) search("");
    else if (event.key === "Backspace" && several && !query && !event.repeat && last !== undefined) onPick(last);
    else return;
    event.preventDefault();
  }

  return (
    <div className="input picker" data-invalid={invalid || undefined} data-settled={settled || undefined}>
      <div className="picker-search">
        <Search size={14} aria-hidden />
        <span id={`${id}picked`} className="picker-tokens">
          {picked.slice(0, MAX_TOKENS).map((option) => (
            <span key={option} className="picker-token">
              <bdi className="truncate">{options[option]?.label}</bdi>
              {several && (
                <button
                  type="button"
                  tabIndex={-1}
                  aria-label={`Remove ${options[option]?.label}`}
                  onClick={() => {
                    box.current?.focus();
                    onPick(option);
                  }}
                >
                  <X size={12} aria-hidden />
                </button>
              )}
            </span>
          ))}
          {picked.length > MAX_TOKENS && <span className="muted small">and {picked.length - MAX_TOKENS} more</span>}
        </span>
        <input
          ref={box}
          id={id}
          type="text"
          role="combobox"
          dir="auto"
          aria-expanded={count > 0}
          aria-autocomplete="list"
          aria-controls={count > 0 ? `${id}list` : undefined}
          aria-activedescendant={rowId(`${id}list`, activeRow)}
          placeholder={`Search ${options.length.toLocaleString()} options`}
          value={query}
          onChange={(event) => search(event.target.value)}
          onKeyDown={onKeyDown}
          // The box stays the active element when it is the window that lost focus.
          onBlur={(event) => document.activeElement !== event.target && endSearch()}
          {...AS_TYPED}
          {...ariaOf({ ...props, describedBy: `${id}picked ${describedBy ?? ""}` })}
        />
      </div>
      <div className="picker-results" style={{ height }}>
        {count === 0 ? (
          <p role="status">Nothing matches. Try fewer letters.</p>
        ) : (
          <VirtualList
            key={query}
            id={`${id}list`}
            className="picker-list"
            aria-label={`Options for ${label}`}
            aria-multiselectable={several}
            count={count}
            rowHeight={ROW_HEIGHT}
            maxHeight={height}
            active={activeRow}
            isSelected={isPicked}
            onPick={pick}
          >
            {(row) => {
              const { label: text, description } = options[optionAt(row)] ?? { label: "" };
              return (
                <>
                  {several && <span className="tick" />}
                  <span className="truncate" dir="auto" title={description ? `${text}\n${description}` : text}>
                    {text}
                    {description && <span className="picker-description"> {description}</span>}
                  </span>
                  {!several && isPicked(row) && <Check size={14} aria-hidden />}
                </>
              );
            }}
          </VirtualList>
        )}
      </div>
    </div>
  );
}
