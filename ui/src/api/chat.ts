// Requests to the chat.

import { rpc, type ValueIn, valueIn } from "./host";
import type { ChatReply, ChatRequest } from "./types";

export async function askChat<R extends ChatRequest>(request: R): Promise<ValueIn<ChatReply, R["type"]>> {
  return valueIn<ChatReply, R["type"]>(await rpc({ type: "chat", request }));
}
