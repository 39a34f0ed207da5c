// Requests to the chat.

import { rpc } from "./host";
import type { ChatReply, ChatRequest } from "./types";

type ValueOf<Name extends ChatRequest["type"]> = Name extends ChatReply["type"]
  ? Extract<ChatReply, { type: Name; value: unknown }>["value"]
  : undefined;

export async function askChat<R extends ChatRequest>(request: R): Promise<ValueOf<R["type"]>> {
  const reply = await rpc({ type: "chat", request });
  return ("value" in reply ? reply.value : undefined) as ValueOf<R["type"]>;
}
