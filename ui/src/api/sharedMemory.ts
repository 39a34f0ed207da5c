// Requests about the connection to shared memory.

import { rpc } from "./host";
import type { SharedMemoryReply, SharedMemoryRequest } from "./types";

type ValueOf<Name extends SharedMemoryRequest["type"]> = Name extends SharedMemoryReply["type"]
  ? Extract<SharedMemoryReply, { type: Name; value: unknown }>["value"]
  : undefined;

export async function askSharedMemory<R extends SharedMemoryRequest>(request: R): Promise<ValueOf<R["type"]>> {
  const reply = await rpc({ type: "sharedMemory", request });
  return ("value" in reply ? reply.value : undefined) as ValueOf<R["type"]>;
}
