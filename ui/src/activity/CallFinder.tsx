// The left pane of Activity: the search, the filters, and the calls that they let through.

import { type KeyboardEvent, type ReactElement, useRef } from "react";
import type { ActivityFilter, ActivityOnly, ActivityPage } from "../api/types";
import { Button } from "../components/Button";
import { isComposing } from "../components/keys";
import { LIST_STEPS, SEARCH_STEPS, SearchBox } from "../components/SearchBox";
import { Select } from "../components/Select";
import { showInvisible } from "../components/ServerName";
import { rowId } from "../components/VirtualList";
import { NO_FILTER, navigate, SCREEN_KEYS, useFocusSpot, usePlace } from "../navigation/place";
import { CallList, LIST_ID } from "./CallList";

const KINDS_OF_CALL: Array<[ActivityOnly | null, string]> = [
  [null, "All calls"],
  ["failures", "Failures"],
  ["withQuestions", "With questions"],
  ["withFindings", "With findings"],
  ["withStandingAnswers", "With standing answers"],
  ["fromClients", "From AI apps"],
];

interface FilterProps<Value> {
  label: string;
  options: Array<[Value, string]>;
  value: Value;
  onChange: (value: Value | null) => void;
}

function Filter<Value>({ label, options, value, onChange }: FilterProps<Value>): ReactElement {
  return (
    <Select
      aria-label={label}
      value={options.findIndex(([option]) => option === value)}
      onChange={(event) => onChange(options[event.target.selectedIndex]?.[0] ?? null)}
    >
      {options.map(([option, text], index) => (
        <option key={JSON.stringify(option)} value={index}>
          {text}
        </option>
      ))}
    </Select>
  );
}

interface CallFinderProps {
  page?: ActivityPage;
  /** The filter that gave `page`, which lags behind the one being typed. */
  listedFilter: ActivityFilter;
  onMore: () => void;
}

export function CallFinder({ page, listedFilter, onMore }: CallFinderProps): ReactElement {
  const filter = usePlace("activityFilter");
  const openId = usePlace("activityCall");
  const input = useRef<HTMLInputElement>(null);
  useFocusSpot("activity", () => {
    input.current?.focus();
    input.current?.select();
  });

  const calls = page?.calls ?? [];
  const selected = calls.findIndex(({ id }) => id === openId);
  const active = selected < 0 ? null : selected;
  // The picked server stays on offer when its last call has gone.
  const servers = new Set([...(page?.servers ?? []), ...(filter.server === null ? [] : [filter.server])]);
  const change = (part: Partial<ActivityFilter>): void => navigate({ activityFilter: { ...filter, ...part } });

  function open(row: number): void {
    navigate({ activityCall: calls[Math.max(0, Math.min(calls.length - 1, row))]?.id ?? null });
    if (page?.more && row >= calls.length - 1) onMore();
  }

  function onKeyDown(event: KeyboardEvent, steps: Record<string, number>): void {
    if (isComposing(event.nativeEvent)) return;
    const step = steps[event.key];
    if (step) open(selected + step);
    else if (event.key === "Enter") document.querySelector<HTMLElement>(".timeline")?.focus();
    else if (event.key === "Escape") navigate({ activityFilter: NO_FILTER }, "activity");
    else return;
    event.preventDefault();
  }

  return (
    <div className="finder">
      <SearchBox
        ref={input}
        label="Search calls"
        shortcut={SCREEN_KEYS.activity}
        listId={calls.length > 0 ? LIST_ID : undefined}
        aria-activedescendant={rowId(LIST_ID, active)}
        value={filter.query}
        onChange={(event) => change({ query: event.target.value })}
        onKeyDown={(event) => onKeyDown(event, SEARCH_STEPS)}
      />
      <div className="history-filters">
        <Filter<string | null>
          label="Server"
          options={[
            [null, "All servers"],
            ...[...servers].map((name): [string, string] => [name, showInvisible(name)]),
          ]}
          value={filter.server}
          onChange={(server) => change({ server })}
        />
        <Filter label="Show" options={KINDS_OF_CALL} value={filter.only} onChange={(only) => change({ only })} />
      </div>
      {calls.length > 0 && (
        <CallList
          key={JSON.stringify(listedFilter)}
          calls={calls}
          active={active}
          onPick={open}
          onKeyDown={(event) => onKeyDown(event, LIST_STEPS)}
        />
      )}
      {page?.more && (
        <div className="history-more cluster small muted">
          The latest {calls.length.toLocaleString()}
          <Button size="small" className="push-end" onClick={onMore}>
            Show older
          </Button>
        </div>
      )}
    </div>
  );
}
