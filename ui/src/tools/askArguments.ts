import { rpc } from "../api/host";
import type { ArgumentsReply, ArgumentsRequest, Target } from "../api/types";

type ValueOf<Name> = Name extends ArgumentsReply["type"]
  ? Extract<ArgumentsReply, { type: Name; value: unknown }>["value"]
  : undefined;

/** As `rpc`, for the requests about one item's arguments. */
export async function askArguments<R extends ArgumentsRequest>(
  target: Target,
  request: R,
): Promise<ValueOf<R["type"]>> {
  const reply = await rpc({ type: "arguments", target, request });
  return ("value" in reply ? reply.value : undefined) as ValueOf<R["type"]>;
}
