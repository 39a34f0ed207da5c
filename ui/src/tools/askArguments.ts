import { rpc, type ValueIn, valueIn } from "../api/host";
import type { ArgumentsReply, ArgumentsRequest, Target } from "../api/types";

/** As `rpc`, for the requests about one item's arguments. */
export async function askArguments<R extends ArgumentsRequest>(
  target: Target,
  request: R,
): Promise<ValueIn<ArgumentsReply, R["type"]>> {
  return valueIn<ArgumentsReply, R["type"]>(await rpc({ type: "arguments", target, request }));
}
