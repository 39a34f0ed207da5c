// A value that this page holds for each waiting question, so that it outlasts the question's time on screen.

import { createStore, type StoreApi } from "zustand";
import { hostState } from "../api/store";

/** Returns the function that gives a question's store. Its `first` counts only when there is none yet. */
export function perQuestion<Value>(): (id: number, first: Value) => StoreApi<Value> {
  const stores = new Map<number, StoreApi<Value>>();
  return (id, first) => {
    const known = stores.get(id);
    if (known) return known;
    const waiting = new Set(hostState().questions.map((question) => question.id));
    for (const other of stores.keys()) if (!waiting.has(other)) stores.delete(other);
    const store = createStore(() => first);
    stores.set(id, store);
    return store;
  };
}
