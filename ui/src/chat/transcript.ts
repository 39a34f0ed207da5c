// The window's copy of the conversation that is open. It changes only through the host's events.

import { create } from "zustand";
import { askChat } from "../api/chat";
import { onReply } from "../api/host";
import { watchChat } from "../api/store";
import type { ChatChange, ChatEntry, TurnState } from "../api/types";

interface Transcript {
  /** `null` for a conversation that has no message yet. */
  id: string | null;
  isOpened: boolean;
  /** Why it could not be opened. */
  failure: string | null;
  title: string;
  provider: string | null;
  /** The position of the first of `entries`. Earlier ones are read as the person scrolls up. */
  first: number;
  entries: ChatEntry[];
  turn: TurnState;
}

const EMPTY: Transcript = {
  id: null,
  isOpened: false,
  failure: null,
  title: "",
  provider: null,
  first: 0,
  entries: [],
  turn: { type: "idle" },
};

export const useTranscript = create<Transcript>(() => EMPTY);

/** Counts up when the list of conversations has to be read again. */
export const useListRevision = create(() => 0);

function withEntry(before: Transcript, position: number, entry: ChatEntry): Transcript {
  if (position < before.first) return before;
  const entries = [...before.entries];
  entries[position - before.first] = entry;
  return { ...before, entries };
}

function apply(before: Transcript, change: ChatChange): Transcript {
  if (change.type === "opened") {
    const { type: _, ...opened } = change;
    return { ...before, ...opened, isOpened: true, failure: null };
  }
  // What came before the opening is in it.
  if (!before.isOpened) return before;
  switch (change.type) {
    case "entry":
      return withEntry(before, change.position, change.entry);
    case "text":
    case "reasoning": {
      const reply = before.entries[change.position - before.first];
      if (reply?.type !== "reply") return before;
      return withEntry(before, change.position, { ...reply, [change.type]: reply[change.type] + change.text });
    }
    case "cut": {
      const first = Math.min(before.first, change.length);
      return { ...before, first, entries: before.entries.slice(0, change.length - first) };
    }
    case "turn":
      return { ...before, turn: change.turn };
    case "saved":
      return { ...before, title: change.title };
    case "deleted":
      return { ...EMPTY, id: before.id, failure: "This conversation has been deleted." };
  }
}

watchChat((events) => {
  const { id } = useTranscript.getState();
  const changes = events.flatMap((event) => (event.id === id ? [event.change] : []));
  useTranscript.setState((before) => changes.reduce(apply, before));
  if (events.some(({ change }) => change.type === "saved" || change.type === "deleted")) {
    useListRevision.setState((revision) => revision + 1);
  }
});

/** Follows this conversation until the returned function is called. */
export function follow(id: string | null): () => void {
  useTranscript.setState({ ...EMPTY, id });
  if (id === null) return () => {};
  const fail = (failure: string): void => useTranscript.setState({ failure });
  const stopWaiting = onReply(askChat({ type: "open", id }), () => {}, fail);
  return () => {
    stopWaiting();
    useTranscript.setState(EMPTY);
  };
}

/** Reads the entries before the first, and gives the function that puts them in. */
export async function readEarlier(): Promise<() => void> {
  const { id, first } = useTranscript.getState();
  const earlier = id === null ? [] : await askChat({ type: "readEarlier", id, before: first });
  return () =>
    useTranscript.setState((now) =>
      now.id === id && now.first === first
        ? { first: first - earlier.length, entries: [...earlier, ...now.entries] }
        : now,
    );
}
