// The only way from the window to the host, and the only file that knows about Tauri.

import { Channel, invoke } from "@tauri-apps/api/core";
import { type DesktopSettings, type News, type SettingsRequest, spreadNews, type WindowRequest } from "./desktop";
import type { Event, HostError, Reply, Request } from "./types";

type Named = { type: string };

/** The value of the reply that is named like the request, or nothing when the host only says "done". */
export type ValueIn<Replies extends Named, Name> = Name extends Replies["type"]
  ? Extract<Replies, { type: Name; value: unknown }>["value"]
  : undefined;

export type ValueOf<Name extends Request["type"]> = ValueIn<Reply, Name>;

export function valueIn<Replies extends Named, Name>(reply: Replies): ValueIn<Replies, Name> {
  return ("value" in reply ? reply.value : undefined) as ValueIn<Replies, Name>;
}

let openRequests = 0;

export function hasOpenRequests(): boolean {
  return openRequests > 0;
}

/** Asks the host. Pass a rejection to `asHostError`. */
export async function rpc<R extends Request>(request: R): Promise<ValueOf<R["type"]>> {
  openRequests++;
  try {
    return valueIn<Reply, R["type"]>(await invoke("rpc", { request }));
  } finally {
    openRequests--;
  }
}

/** Starts the stream of events. The first batch opens with a snapshot. */
export async function subscribe(onEvents: (events: Event[]) => void): Promise<void> {
  const onMessage = (message: Event[] | News): void =>
    Array.isArray(message) ? onEvents(message) : spreadNews(message);
  await invoke("subscribe", { channel: new Channel(onMessage) });
}

/** Asks the shell, which logs what it cannot do. */
export function askWindow(request: WindowRequest): void {
  void invoke("desktop", { request });
}

/** Asks the shell, and gives its settings as they are afterwards. */
export function askSettings(request: SettingsRequest): Promise<DesktopSettings> {
  return invoke("desktop", { request });
}

/** Gives any failure the host's shape. Tauri itself rejects with bare strings. */
export function asHostError(error: unknown): HostError {
  if (typeof error === "object" && error !== null && "code" in error && "message" in error && "fields" in error) {
    return error as HostError;
  }
  return { code: "system", message: error instanceof Error ? error.message : String(error), fields: [] };
}

/** Hears how a request ends, unless the returned function was called first. An effect returns that as its clean-up. */
export function onReply<T>(reply: Promise<T>, take: (value: T) => void, fail?: (message: string) => void): () => void {
  let wanted = true;
  reply.then(
    (value) => wanted && take(value),
    (failure: unknown) => wanted && fail?.(asHostError(failure).message),
  );
  return () => {
    wanted = false;
  };
}
