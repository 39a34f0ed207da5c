// The found items, by server. Rows have fixed heights, so only those near the view need to exist.

import { type KeyboardEvent, memo, type ReactElement, useLayoutEffect, useMemo, useRef, useState } from "react";
import { ServerAvatar } from "../components/ServerAvatar";
import { ServerName, showInvisible } from "../components/ServerName";
import { navigate } from "../navigation/place";
import { KINDS } from "./kinds";
import type { Entry, Group } from "./search";

export const LIST_ID = "tools-list";
export const ACTIVE_OPTION_ID = "tools-active-option";

const HEADING_HEIGHT = 32;
const ROW_HEIGHT = 48;
/** Rows come and go in steps of this many pixels of scrolling. */
const STRIDE = 10 * ROW_HEIGHT;
/** More than fits in a row, so that a huge description costs nothing. */
const MAX_LINE = 200;

interface OptionProps {
  entry: Entry;
  index: number;
  count: number;
  selected: boolean;
}

const Option = memo(function Option({ entry, index, count, selected }: OptionProps): ReactElement {
  const { kind, name, title, description } = entry.item;
  const { label, Icon } = KINDS[kind];
  const subtitle = name === title ? (description?.slice(0, MAX_LINE).replace(/\s+/g, " ") ?? label) : name;
  return (
    // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list holds the focus and the keys
    <div
      role="option"
      id={selected ? ACTIVE_OPTION_ID : undefined}
      className="tools-option"
      style={{ top: HEADING_HEIGHT + index * ROW_HEIGHT, height: ROW_HEIGHT }}
      aria-selected={selected}
      aria-posinset={index + 1}
      aria-setsize={count}
      onClick={() => navigate({ target: entry.target })}
    >
      <Icon size={14} aria-hidden />
      <span className="truncate">{showInvisible(title.slice(0, MAX_LINE))}</span>
      <span className="truncate small muted">{showInvisible(subtitle.slice(0, MAX_LINE))}</span>
      {subtitle !== label && <span className="visually-hidden">{label}</span>}
    </div>
  );
});

interface PlacedGroup extends Group {
  top: number;
  height: number;
  /** The index of the selected entry, or -1. */
  selected: number;
}

function place(groups: Group[], selectedKey: string | null): PlacedGroup[] {
  let bottom = 0;
  return groups.map((group) => {
    const height = HEADING_HEIGHT + group.entries.length * ROW_HEIGHT;
    bottom += height;
    const selected = group.entries.findIndex((entry) => entry.key === selectedKey);
    return { ...group, top: bottom - height, height, selected };
  });
}

/** The rows around the view, and the selected one wherever it is, since the search box points at it. */
function rowsToDraw(group: PlacedGroup, scrolled: number): number[] {
  const rowAt = (offset: number): number => Math.floor((offset - group.top) / ROW_HEIGHT);
  const first = Math.max(0, rowAt(scrolled - STRIDE));
  const end = Math.min(group.entries.length, rowAt(scrolled + Math.max(screen.height, innerHeight) + 2 * STRIDE));
  const rows = new Set(Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset));
  if (group.selected >= 0) rows.add(group.selected);
  return [...rows].sort((a, b) => a - b);
}

interface ItemListProps {
  groups: Group[];
  selectedKey: string | null;
  onKeyDown: (event: KeyboardEvent) => void;
}

export function ItemList({ groups, selectedKey, onKeyDown }: ItemListProps): ReactElement {
  const list = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const placed = useMemo(() => place(groups, selectedKey), [groups, selectedKey]);
  const active = placed.find((group) => group.selected >= 0);
  const activeTop = active && active.top + HEADING_HEIGHT + active.selected * ROW_HEIGHT;

  useLayoutEffect(() => {
    const view = list.current;
    if (!view || activeTop === undefined) return;
    const lowest = activeTop + ROW_HEIGHT - view.clientHeight;
    view.scrollTop = Math.min(Math.max(view.scrollTop, lowest), activeTop - HEADING_HEIGHT);
  }, [activeTop]);

  return (
    <div
      ref={list}
      role="listbox"
      id={LIST_ID}
      className="finder-list tools-list"
      tabIndex={0}
      aria-label="Tools, prompts and resources"
      aria-activedescendant={active && ACTIVE_OPTION_ID}
      onKeyDown={onKeyDown}
      onScroll={(event) => setScrolled(Math.floor(event.currentTarget.scrollTop / STRIDE) * STRIDE)}
    >
      {placed.map((group) => (
        // biome-ignore lint/a11y/useSemanticElements: a list box has no element for its groups
        <div key={group.server} role="group" aria-label={group.server} style={{ height: group.height }}>
          <div className="tools-heading section-label" style={{ height: HEADING_HEIGHT }} aria-hidden>
            <ServerAvatar name={group.server} size="small" />
            <ServerName name={group.server} className="truncate" />
            <span className="push-end">{group.entries.length.toLocaleString()}</span>
          </div>
          {rowsToDraw(group, scrolled).map((index) => {
            const entry = group.entries[index];
            const count = group.entries.length;
            return (
              entry && (
                <Option key={entry.key} entry={entry} index={index} count={count} selected={index === group.selected} />
              )
            );
          })}
        </div>
      ))}
    </div>
  );
}
