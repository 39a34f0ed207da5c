// A choice beside a question's draft. The host holds it too, so it outlasts Later and a reload.

import { useMemo } from "react";
import type { StoreApi } from "zustand";
import { watchNews } from "../api/desktop";
import { rpc } from "../api/host";
import type { Request } from "../api/types";
import { perQuestion } from "./perQuestion";

/** `held` is the question's own copy, which only seeds the store: the host does not echo a change. */
type UseHeld<Value> = (id: number, held: Value) => [StoreApi<Value>, (value: Value) => void];

/** Makes the hook for one kind of choice. `changeIn` reads the other window's requests. */
export function heldHook<Value>(
  requestFor: (id: number, value: Value) => Request,
  changeIn: (request: Request) => [id: number, value: Value] | undefined,
): UseHeld<Value> {
  const storeOf = perQuestion<Value>();
  watchNews((news) => {
    const change = news.type === "elsewhere" ? changeIn(news.request) : undefined;
    if (change) storeOf(...change).setState(change[1], true);
  });
  return function useHeld(id, held) {
    const store = useMemo(() => storeOf(id, held), [id, held]);
    function choose(value: Value): void {
      store.setState(value, true);
      // It fails only for a question that has just ended.
      rpc(requestFor(id, value)).catch(() => {});
    }
    return [store, choose];
  };
}
