// What a server's author asks of the host.

import { rpc } from "./host";
import type { AuthorReply, AuthorRequest } from "./types";

type ValueOf<Name extends AuthorRequest["type"]> = Name extends AuthorReply["type"]
  ? Extract<AuthorReply, { type: Name; value: unknown }>["value"]
  : undefined;

export async function askAuthor<R extends AuthorRequest>(request: R): Promise<ValueOf<R["type"]>> {
  const reply = await rpc({ type: "author", request });
  return ("value" in reply ? reply.value : undefined) as ValueOf<R["type"]>;
}
