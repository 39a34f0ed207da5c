// The shell around the host: its two windows and its settings. `src-tauri/src` has the same types.

import type { Reply, Request } from "./types";

/** Whether this page is in the prompt rather than in the main window. */
export const IS_PROMPT = location.search === "?prompt";

export interface Size {
  width: number;
  height: number;
}

export type WindowRequest =
  | { type: "showPrompt"; size: Size }
  | { type: "hidePrompt" }
  | { type: "zoom"; factor: number }
  | { type: "handOver"; state: string }
  | { type: "visit"; place: unknown };

export type SettingsRequest =
  { type: "readSettings" } | { type: "setShortcut"; shortcut: string } | { type: "setStartAtLogin"; on: boolean };

export interface DesktopSettings {
  /** Empty means none. */
  shortcut: string;
  shortcutProblem: string | null;
  startsAtLogin: boolean;
  loginProblem: string | null;
}

export interface Invitation {
  /** The prompt is wanted while one of these waits. */
  questions: number[];
  /** Counts up each time that the person asks for the prompt. */
  summons: number;
  shortcut: string | null;
}

export type News =
  | ({ type: "invitation" } & Invitation)
  | { type: "elsewhere"; request: Request; reply: Reply }
  | { type: "visit"; place: unknown }
  | { type: "handOver" }
  | { type: "inheritance"; state: string | null };

const listeners = new Set<(news: News) => void>();

/** Calls the listener with the shell's news, until the returned function is called. */
export function watchNews(listener: (news: News) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function spreadNews(news: News): void {
  for (const listener of listeners) listener(news);
}
