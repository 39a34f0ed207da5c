// Where the person is in the window. It is kept in session storage, so a reload returns to the same place.

import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import { IS_PROMPT } from "../api/desktop";
import { askWindow } from "../api/host";
import { hostState } from "../api/store";
import type { ActivityFilter, Target } from "../api/types";

/** In the order of the sidebar. */
export const SCREENS = ["chat", "questions", "tools", "activity", "settings"] as const;
export type Screen = (typeof SCREENS)[number];
export const SCREEN_KEYS: Record<Screen, string> = {
  chat: "5",
  questions: "1",
  tools: "2",
  activity: "3",
  settings: "4",
};

export type SettingsPage = "servers" | "aiApps" | "chat" | "panels" | "memory" | "log" | "desktop";
export type LogGroup = "output" | "messages" | "frames";
export type ProviderKind = "local" | "hosted" | "agent";

interface Place {
  screen: Screen;
  settingsPage: SettingsPage;
  /** The one that Chat shows, or `null` for a new one. */
  conversation: string | null;
  /** The item that Tools shows, and its search. */
  target: Target | null;
  query: string;
  /** The part of Activity that is shown, its open call, and its search. */
  activityTab: "calls" | "logs" | "playground";
  activityCall: string | null;
  activityFilter: ActivityFilter;
  /** The server whose log Activity shows, whether Tools shows one, and which lines both show. */
  logServer: string | null;
  showsLog: boolean;
  logGroups: LogGroup[];
}

/** A control that should get the focus as soon as it is drawn. */
type FocusSpot =
  | "search"
  | "arguments"
  | "activity"
  | "addServer"
  | "importServers"
  | "connectApp"
  | "panels"
  | "composer"
  | `end:${string}`
  | `add:${ProviderKind}`
  | `server:${string}`;

const STORAGE_KEY = "midcall.place";
export const NO_FILTER: ActivityFilter = { query: "", server: null, only: null };
const START: Place = {
  screen: "tools",
  settingsPage: "servers",
  conversation: null,
  target: null,
  query: "",
  activityTab: "calls",
  activityCall: null,
  activityFilter: NO_FILTER,
  logServer: null,
  showsLog: false,
  logGroups: ["output", "messages"],
};

function restore(): Place {
  try {
    const saved: Place = { ...START, ...JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}") };
    return SCREENS.includes(saved.screen) ? saved : START;
  } catch {
    return START;
  }
}

const useNavigation = create<{ place: Place; focus: FocusSpot | null }>(() => ({ place: restore(), focus: null }));

/** For when the storage has been filled from an earlier window. */
export function restorePlace(): void {
  useNavigation.setState({ place: restore() });
}

/** A navigation on its way from the prompt, which has no screens, to the main window. */
export type Visit = Parameters<typeof navigate>;

export function navigate(change: Partial<Place>, focus: FocusSpot | null = null): void {
  if (IS_PROMPT) {
    askWindow({ type: "visit", place: [change, focus] satisfies Visit });
    return;
  }
  const place = { ...useNavigation.getState().place, ...change };
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(place));
  } catch {
    // Without storage, a reload opens the first screen.
  }
  useNavigation.setState({ place, focus });
}

export function showItem(target: Target, focus: FocusSpot | null = null): void {
  navigate({ screen: "tools", target, query: "" }, focus);
}

export function showSettings(settingsPage: SettingsPage, focus: FocusSpot | null = null): void {
  navigate({ screen: "settings", settingsPage }, focus);
}

export function showServerSettings(server: string): void {
  showSettings("servers", `server:${server}`);
}

export function showServerLog(logServer: string): void {
  navigate({ screen: "activity", activityTab: "logs", logServer });
}

/** Shows the last step of a call in Activity. */
export function showCallEnd(id: string): void {
  navigate({ screen: "activity", activityTab: "calls", activityCall: id, activityFilter: NO_FILTER }, `end:${id}`);
}

/** Shows what a server offers, or its settings when that is nothing. */
export function showServer(server: string): void {
  const first = hostState().catalogs.find((catalog) => catalog.server === server)?.items[0];
  if (first) showItem({ server, kind: first.kind, name: first.name });
  else showServerSettings(server);
}

export function usePlace<Key extends keyof Place>(key: Key): Place[Key] {
  return useNavigation(({ place }) => place[key]);
}

/** Calls `focus` once each time a navigation asks for `spot`, also if that was before the caller was drawn. */
export function useFocusSpot(spot: FocusSpot, focus: () => void): void {
  const wanted = useNavigation((navigation) => navigation.focus === spot);
  const takeFocus = useEffectEvent(focus);
  useEffect(() => {
    if (!wanted) return;
    useNavigation.setState({ focus: null });
    takeFocus();
  }, [wanted]);
}
