import { type ReactElement, useEffect, useState } from "react";
import { onReply } from "../api/host";
import { hostState } from "../api/store";
import type { AppCall, CallState, CallView } from "../api/types";
import { askApps } from "../apps/askApps";
import { ToolApp, useHasApp } from "../apps/ToolApp";
import { keyOf } from "./search";

function whyCancelled(state: CallState): string | null {
  if (state.type === "stopped") return "The user stopped the call.";
  return state.type === "failed" ? state.message : null;
}

/** Only the person's own latest call opens its page by itself. An AI app may be showing the page of its call. */
function opensByItself({ id, target, client, state }: CallView): boolean {
  const latest = hostState().calls.findLast((call) => keyOf(call.target) === keyOf(target));
  return latest?.id === id && client === null && whyCancelled(state) === null;
}

/** The page of a listed call's tool, if it has one. */
export function CallApp({ call }: { call: CallView }): ReactElement | null {
  const { id, target, state } = call;
  const hasApp = useHasApp(target.server, target.name) && target.kind === "tool";
  const [read, setRead] = useState<AppCall | null>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the result is there once the state has changed
  useEffect(() => (hasApp ? onReply(askApps({ type: "readCall", id }), setRead) : undefined), [hasApp, id, state.type]);
  if (!(hasApp && read)) return null;
  const cancelled = whyCancelled(state);
  return (
    <ToolApp
      server={target.server}
      tool={target.name}
      {...read}
      cancelled={cancelled}
      startsOpen={opensByItself(call)}
    />
  );
}
