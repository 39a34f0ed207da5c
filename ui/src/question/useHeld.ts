// A choice beside a question's draft. The host holds it too, so it outlasts Later and a reload.

import { useMemo } from "react";
import type { StoreApi } from "zustand";
import { watchNews } from "../api/desktop";
import { rpc } from "../api/host";
import type { Request } from "../api/types";
import { perQuestion } from "./perQuestion";

interface Held<Value> {
  storeOf: (id: number, first: Value) => StoreApi<Value>;
  requestFor: (id: number, value: Value) => Request;
}

/** One kind of choice. `changeIn` reads the other window's requests. */
export function held<Value>(
  requestFor: Held<Value>["requestFor"],
  changeIn: (request: Request) => [id: number, value: Value] | undefined,
): Held<Value> {
  const storeOf = perQuestion<Value>();
  watchNews((news) => {
    const change = news.type === "elsewhere" ? changeIn(news.request) : undefined;
    if (change) storeOf(...change).setState(change[1], true);
  });
  return { storeOf, requestFor };
}

/** `seed` is the question's own copy, which goes stale because the host does not echo a change. */
export function useHeld<Value>(kind: Held<Value>, id: number, seed: Value): [StoreApi<Value>, (value: Value) => void] {
  const store = useMemo(() => kind.storeOf(id, seed), [kind, id, seed]);
  function choose(value: Value): void {
    store.setState(value, true);
    // It fails only for a question that has just ended.
    rpc(kind.requestFor(id, value)).catch(() => {});
  }
  return [store, choose];
}
