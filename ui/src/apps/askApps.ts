import { rpc } from "../api/host";
import type { AppReply, AppRequest } from "../api/types";

type ValueOf<Name> = Name extends AppReply["type"]
  ? Extract<AppReply, { type: Name; value: unknown }>["value"]
  : undefined;

/** As `rpc`, for the requests about apps. */
export async function askApps<R extends AppRequest>(request: R): Promise<ValueOf<R["type"]>> {
  const reply = await rpc({ type: "app", request });
  return ("value" in reply ? reply.value : undefined) as ValueOf<R["type"]>;
}
