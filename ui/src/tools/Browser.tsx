// The left pane of Tools: the search box, what it finds, and what is going on elsewhere.

import { type KeyboardEvent, type ReactElement, useMemo, useRef } from "react";
import { useHost } from "../api/store";
import { Button } from "../components/Button";
import { EmptyState } from "../components/EmptyState";
import { isComposing } from "../components/keys";
import { LIST_STEPS, SEARCH_STEPS, SearchBox } from "../components/SearchBox";
import { navigate, showSettings, useFocusSpot, usePlace } from "../navigation/place";
import { RunningCalls, ServerTrouble } from "./Elsewhere";
import { ACTIVE_OPTION_ID, ItemList, LIST_ID } from "./ItemList";
import { keyOf, search } from "./search";

function NothingListed({ query }: { query: string }): ReactElement {
  const connecting = useHost((state) => state.servers.some((server) => server.state.type === "connecting"));
  if (query.trim()) {
    const clear = <Button onClick={() => navigate({ query: "" }, "search")}>Clear search</Button>;
    return (
      <EmptyState title="No matches" action={clear}>
        Try fewer or shorter words.
      </EmptyState>
    );
  }
  if (connecting) return <EmptyState title="Connecting…">Tools appear here as each server starts.</EmptyState>;
  const settings = <Button onClick={() => showSettings("servers")}>Manage servers</Button>;
  return (
    <EmptyState title="No tools yet" action={settings}>
      Check your servers, or add another.
    </EmptyState>
  );
}

export function Browser(): ReactElement {
  const servers = useHost((state) => state.servers);
  const allCatalogs = useHost((state) => state.catalogs);
  const query = usePlace("query");
  const target = usePlace("target");
  const input = useRef<HTMLInputElement>(null);
  useFocusSpot("search", () => {
    input.current?.focus();
    input.current?.select();
  });

  const catalogs = useMemo(
    () => servers.flatMap(({ name }) => allCatalogs.find((catalog) => catalog.server === name) ?? []),
    [servers, allCatalogs],
  );
  const groups = useMemo(() => search(catalogs, query), [catalogs, query]);
  const entries = useMemo(() => groups.flatMap((group) => group.entries), [groups]);
  const selectedKey = target && keyOf(target);
  const selected = entries.findIndex((entry) => entry.key === selectedKey);

  function changeQuery(text: string): void {
    const best = text.trim() ? search(catalogs, text)[0]?.entries[0] : undefined;
    navigate({ query: text, target: best?.target ?? target });
  }

  function onKeyDown(event: KeyboardEvent, steps: Record<string, number>): void {
    if (isComposing(event.nativeEvent)) return;
    const step = steps[event.key];
    const entry = entries[Math.max(0, Math.min(entries.length - 1, selected + (step ?? 0)))];
    if (entry && step) navigate({ target: entry.target });
    else if (entry && event.key === "Enter") navigate({ target: entry.target }, "arguments");
    else if (event.key === "Escape") navigate({ query: "" }, "search");
    else return;
    event.preventDefault();
  }

  return (
    <div className="finder">
      <SearchBox
        ref={input}
        label="Search tools"
        shortcut="K"
        listId={entries.length > 0 ? LIST_ID : undefined}
        aria-activedescendant={selected >= 0 ? ACTIVE_OPTION_ID : undefined}
        value={query}
        onChange={(event) => changeQuery(event.target.value)}
        onKeyDown={(event) => onKeyDown(event, SEARCH_STEPS)}
      />
      {entries.length > 0 ? (
        <ItemList groups={groups} selectedKey={selectedKey} onKeyDown={(event) => onKeyDown(event, LIST_STEPS)} />
      ) : (
        <NothingListed query={query} />
      )}
      <ServerTrouble />
      <RunningCalls />
    </div>
  );
}
