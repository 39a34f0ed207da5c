import { rpc, type ValueIn, valueIn } from "../api/host";
import type { AppReply, AppRequest } from "../api/types";

/** As `rpc`, for the requests about apps. */
export async function askApps<R extends AppRequest>(request: R): Promise<ValueIn<AppReply, R["type"]>> {
  return valueIn<AppReply, R["type"]>(await rpc({ type: "app", request }));
}
