// Work in progress that outlives its screen. It stays in memory, because it may hold a secret that is being typed.

import { useCallback, useState } from "react";
import { create } from "zustand";

type Kept = ReadonlyMap<string, unknown>;

const useAllKept = create<{ kept: Kept }>(() => ({ kept: new Map() }));

/** A `useState` whose value is still there, under `key`, when the person comes back. Keep it with the same type. */
export function useKept<Value>(key: string, initial: Value): [Value, (next: Value | ((now: Value) => Value)) => void] {
  const [first] = useState(initial);
  const read = useCallback((kept: Kept): Value => (kept.has(key) ? (kept.get(key) as Value) : first), [key, first]);
  const write = useCallback(
    (next: Value | ((now: Value) => Value)): void => {
      const { kept } = useAllKept.getState();
      useAllKept.setState({ kept: new Map(kept).set(key, next instanceof Function ? next(read(kept)) : next) });
    },
    [key, read],
  );
  return [useAllKept(({ kept }) => read(kept)), write];
}

/** Drops all that is kept under keys that start so. */
export function forgetKept(prefix: string): void {
  useAllKept.setState(({ kept }) => ({ kept: new Map([...kept].filter(([key]) => !key.startsWith(prefix))) }));
}
