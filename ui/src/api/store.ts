// The window's copy of the host's state. It changes only through the host's events, and the other window's edits.

import { create } from "zustand";
import { subscribe } from "./host";
import type { Event, Input, QuestionView } from "./types";

const MAX_ENDED = 200;

/** Questions, ended questions and calls are oldest first. A part that did not change keeps its identity. */
interface HostState extends Omit<Extract<Event, { type: "snapshot" }>, "type"> {
  /** False until the snapshot has arrived. */
  ready: boolean;
  /** These count up when the memory, the activity or the wrapped servers have changed, and must be read again. */
  memoryRevision: number;
  activityRevision: number;
  wrappedRevision: number;
  /** The same for each server's log. */
  logRevisions: ReadonlyMap<string, number>;
  /** Counts up when the person changes what some server's apps may do. */
  appsRevision: number;
  /** The latest calls that asked something and have ended. */
  doneAsking: number[];
}

/** Redraws when the selected value changes. Select a part of the state or a primitive, never a new array or object. */
export const useHost = create<HostState>(() => ({
  ready: false,
  config: { path: "", error: null },
  servers: [],
  catalogs: [],
  questions: [],
  ended: [],
  calls: [],
  clients: [],
  packs: { packs: [], conflicts: [] },
  preview: null,
  keyring: null,
  storage: [],
  memoryRevision: 0,
  activityRevision: 0,
  wrappedRevision: 0,
  logRevisions: new Map(),
  appsRevision: 0,
  doneAsking: [],
}));

/** The state at this moment, for event handlers. */
export const hostState = useHost.getState;

/** Calls a listener once after each batch of events, until the returned function is called. */
export const watchHost = useHost.subscribe;

/** Calls `work` once, as soon as the snapshot is here. */
export function whenReady(work: () => void): void {
  if (hostState().ready) {
    work();
    return;
  }
  const stop = watchHost(({ ready }) => {
    if (!ready) return;
    stop();
    work();
  });
}

function upsert<T>(items: T[], item: T, key: keyof T): T[] {
  const index = items.findIndex((other) => other[key] === item[key]);
  return index < 0 ? [...items, item] : items.map((other, at) => (at === index ? item : other));
}

function retain<T>(items: T[], keep: (item: T) => boolean): T[] {
  const kept = items.filter(keep);
  return kept.length === items.length ? items : kept;
}

function apply(before: HostState, event: Event): HostState {
  switch (event.type) {
    case "snapshot": {
      const { type: _, ...parts } = event;
      return { ...before, ...parts, ready: true, ended: parts.ended.slice(-MAX_ENDED) };
    }
    case "keyring":
      return { ...before, keyring: event.keyring };
    case "storage":
      return { ...before, storage: event.storage };
    case "memory":
      return { ...before, memoryRevision: before.memoryRevision + 1 };
    case "activity":
      return { ...before, activityRevision: before.activityRevision + 1 };
    case "serverLog": {
      const revision = (before.logRevisions.get(event.server) ?? 0) + 1;
      return { ...before, logRevisions: new Map(before.logRevisions).set(event.server, revision) };
    }
    case "recall": {
      const { id, memory } = event;
      return { ...before, questions: before.questions.map((old) => (old.id === id ? { ...old, memory } : old)) };
    }
    case "wrapped":
      return { ...before, wrappedRevision: before.wrappedRevision + 1 };
    case "apps":
      return { ...before, appsRevision: before.appsRevision + 1 };
    case "packs":
      return { ...before, packs: event.packs };
    case "packServer": {
      const packs = before.packs.packs.map((pack, index) => {
        const [servers, row] = [[...pack.servers], event.rows[index]];
        if (row) servers.splice(row.at, 0, row.server);
        return { ...pack, servers };
      });
      return { ...before, packs: { ...before.packs, packs } };
    }
    case "preview":
      return { ...before, preview: event.preview };
    case "clientCame":
      return { ...before, clients: upsert(before.clients, event.client, "id") };
    case "clientLeft":
      return { ...before, clients: retain(before.clients, (client) => client.id !== event.id) };
    case "config":
      return { ...before, config: event.config };
    case "servers": {
      const names = new Set(event.servers.map((server) => server.name));
      return { ...before, servers: event.servers, catalogs: retain(before.catalogs, (old) => names.has(old.server)) };
    }
    case "server":
      return { ...before, servers: upsert(before.servers, event.server, "name") };
    case "catalog":
      return { ...before, catalogs: upsert(before.catalogs, event.catalog, "server") };
    case "question":
      return {
        ...before,
        // One that has come back takes its old place.
        questions: upsert(before.questions, event.question, "id").sort((one, other) => one.id - other.id),
        ended: retain(before.ended, (ended) => ended.id !== event.question.id),
      };
    case "questionEnded":
      return {
        ...before,
        questions: retain(before.questions, (question) => question.id !== event.ended.id),
        ended: upsert(before.ended, event.ended, "id").slice(-MAX_ENDED),
      };
    case "call":
      return { ...before, calls: upsert(before.calls, event.call, "id") };
    case "doneAsking":
      return { ...before, doneAsking: [...before.doneAsking, event.call].slice(-MAX_ENDED) };
    case "chat":
      return before;
    case "callRemoved":
      return { ...before, calls: retain(before.calls, (call) => call.id !== event.id) };
  }
}

/** Keeps an edit from the other window, for when this one first draws that form. */
export function noteEdit(id: number, field: number, input: Input): void {
  function edited(question: QuestionView): QuestionView {
    const { body } = question;
    if (question.id !== id || !("draft" in body)) return question;
    return { ...question, body: { ...body, draft: [...body.draft.filter(([at]) => at !== field), [field, input]] } };
  }
  useHost.setState(({ questions }) => ({ questions: questions.map(edited) }));
}

type ChatEvent = Extract<Event, { type: "chat" }>;

let onChat: (events: ChatEvent[]) => void = () => {};

/** Chat keeps a copy of its own, since its code is loaded only when it is opened. */
export function watchChat(listener: (events: ChatEvent[]) => void): void {
  onChat = listener;
}

/** Starts following the host. Call it once. */
export function connectToHost(): Promise<void> {
  return subscribe((events) => {
    useHost.setState((state) => events.reduce(apply, state));
    const ofChat = events.filter((event) => event.type === "chat");
    if (ofChat.length > 0) onChat(ofChat);
  });
}
