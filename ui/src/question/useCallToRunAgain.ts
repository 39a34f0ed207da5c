import { useHost } from "../api/store";
import type { CallView, EndedQuestion } from "../api/types";

function repeats(later: CallView, call: CallView): boolean {
  const shape = ({ target, client, arguments: given }: CallView): string => JSON.stringify([target, client, given]);
  return later.id > call.id && later.startedAt >= (call.endedAt ?? 0) && shape(later) === shape(call);
}

/**
 * The person's own call, once it has ended without their answer and has not been repeated. An AI app's call is that
 * app's to repeat, since the result of a call from here would never reach it.
 */
export function useCallToRunAgain({ id, call: callId, outcome }: EndedQuestion): CallView | undefined {
  return useHost(({ calls, ended }) => {
    if (outcome.type !== "withdrawn") return undefined;
    const call = calls.find((one) => one.id === callId);
    if (!call || call.client !== null || call.offer?.type === "switchProtocol") return undefined;
    if (call.state.type === "running" || call.state.type === "stopped") return undefined;
    // A call that went on to another question did not end for want of this answer.
    const wentOn = ended.some((other) => other.call === callId && other.id > id && other.outcome.type !== "withdrawn");
    return wentOn || calls.some((later) => repeats(later, call)) ? undefined : call;
  });
}
