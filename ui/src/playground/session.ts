// The pasted request and what the host makes of it. It lives outside React, so it outlasts a visit to another screen.

import { create } from "zustand";
import { asHostError, rpc } from "../api/host";
import type { PlaygroundView } from "../api/types";

const STORAGE_KEY = "midcall.playground";
/** A request is broken for most of the time that it is being typed. */
const TYPING_PAUSE_MS = 250;

interface Session {
  text: string;
  /** At most one of these two is set. */
  view: PlaygroundView | null;
  error: string | null;
}

export const useSession = create<Session>(() => ({ text: "", view: null, error: null }));
let timer: number | undefined;
let reading = false;

async function interpret(text: string): Promise<Omit<Session, "text">> {
  try {
    return { view: text.trim() ? await rpc({ type: "openPlayground", text }) : null, error: null };
  } catch (failure) {
    return { view: null, error: asHostError(failure).message };
  }
}

/** One at a time, since each request replaces the last in the host. */
async function read(): Promise<void> {
  if (reading) return;
  reading = true;
  for (let text: string | null = null; text !== useSession.getState().text; ) {
    text = useSession.getState().text;
    useSession.setState(await interpret(text));
  }
  reading = false;
}

export function setRequestText(text: string): void {
  useSession.setState({ text });
  try {
    sessionStorage.setItem(STORAGE_KEY, text);
  } catch {
    // Without storage, a reload starts empty.
  }
  clearTimeout(timer);
  timer = window.setTimeout(read, TYPING_PAUSE_MS);
}

try {
  setRequestText(sessionStorage.getItem(STORAGE_KEY) ?? "");
} catch {
  // The same.
}
