// Work in progress that outlives its screen. It stays in memory, because it may hold a secret that is being typed.

import { useCallback, useState } from "react";
import { create } from "zustand";

type Kept = ReadonlyMap<string, unknown>;

const useAllKept = create<{ kept: Kept }>(() => ({ kept: new Map() }));

function valueIn<Value>(kept: Kept, key: string, initial: Value): Value {
  return kept.has(key) ? (kept.get(key) as Value) : initial;
}

/** For what writes a value and does not draw it. */
export function changeKept<Value>(key: string, initial: Value, change: (now: Value) => Value): void {
  const { kept } = useAllKept.getState();
  useAllKept.setState({ kept: new Map(kept).set(key, change(valueIn(kept, key, initial))) });
}

/** A `useState` whose value is still there, under `key`, when the person comes back. Keep it with the same type. */
export function useKept<Value>(key: string, initial: Value): [Value, (next: Value | ((now: Value) => Value)) => void] {
  const [first] = useState(initial);
  const write = useCallback(
    (next: Value | ((now: Value) => Value)): void =>
      changeKept(key, first, next instanceof Function ? next : () => next),
    [key, first],
  );
  return [useAllKept(({ kept }) => valueIn(kept, key, first)), write];
}

export function allKept(): Kept {
  return useAllKept.getState().kept;
}

export function restoreKept(kept: Kept): void {
  useAllKept.setState({ kept });
}

/** Drops all that is kept under keys that start so. */
export function forgetKept(prefix: string): void {
  useAllKept.setState(({ kept }) => ({ kept: new Map([...kept].filter(([key]) => !key.startsWith(prefix))) }));
}
