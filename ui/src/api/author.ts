// What a server's author asks of the host.

import { rpc, type ValueIn, valueIn } from "./host";
import type { AuthorReply, AuthorRequest } from "./types";

export async function askAuthor<R extends AuthorRequest>(request: R): Promise<ValueIn<AuthorReply, R["type"]>> {
  return valueIn<AuthorReply, R["type"]>(await rpc({ type: "author", request }));
}
