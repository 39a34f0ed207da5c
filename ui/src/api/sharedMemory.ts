// Requests about the connection to shared memory.

import { rpc, type ValueIn, valueIn } from "./host";
import type { SharedMemoryReply, SharedMemoryRequest } from "./types";

export async function askSharedMemory<R extends SharedMemoryRequest>(
  request: R,
): Promise<ValueIn<SharedMemoryReply, R["type"]>> {
  return valueIn<SharedMemoryReply, R["type"]>(await rpc({ type: "sharedMemory", request }));
}
