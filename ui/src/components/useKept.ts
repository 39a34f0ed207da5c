// Work in progress that outlives its screen. It stays in memory, because it may hold a secret that is being typed.

import { useCallback, useState, useSyncExternalStore } from "react";

const kept = new Map<string, unknown>();
const listeners = new Set<() => void>();

function listen(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A `useState` whose value is still there, under `key`, when the person comes back. Keep it with the same type. */
export function useKept<Value>(key: string, initial: Value): [Value, (next: Value | ((now: Value) => Value)) => void] {
  const [first] = useState(initial);
  const read = useCallback((): Value => (kept.has(key) ? (kept.get(key) as Value) : first), [key, first]);
  const write = useCallback(
    (next: Value | ((now: Value) => Value)): void => {
      kept.set(key, next instanceof Function ? next(read()) : next);
      for (const listener of listeners) listener();
    },
    [key, read],
  );
  return [useSyncExternalStore(listen, read), write];
}

/** Drops all that is kept under keys that start so. */
export function forgetKept(prefix: string): void {
  for (const key of kept.keys()) if (key.startsWith(prefix)) kept.delete(key);
}
