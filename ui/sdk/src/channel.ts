// JSON-RPC with Midcall, over postMessage.

export interface Reply {
  result(value: object): void;
  error(code: number, message: string): void;
}

/** `reply` does nothing for a notification. Returns whether the method is known. */
export type Listener = (method: string, params: unknown, reply: Reply) => boolean;

interface Message {
  jsonrpc?: string;
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message?: string };
}

const METHOD_NOT_FOUND = -32601;

const waiting = new Map<Message["id"], (response: Message) => void>();
let lastId = 0;

function post(message: Message | { id: Message["id"]; error: { code: number; message: string } }): void {
  // Midcall's origin differs by system, and nothing else can be this frame's parent.
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

export function notify(method: string, params: object = {}): void {
  post({ method, params });
}

export function request<Result>(method: string, params: object): Promise<Result> {
  const id = ++lastId;
  return new Promise((resolve, reject) => {
    post({ id, method, params });
    waiting.set(id, ({ result, error }) =>
      error ? reject(new Error(error.message ?? `${method} failed.`)) : resolve(result as Result),
    );
  });
}

export function listen(listener: Listener): void {
  window.addEventListener("message", ({ source, data }: MessageEvent<Message | null>) => {
    if (source !== window.parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params } = data;
    if (method === undefined) {
      waiting.get(id)?.(data);
      waiting.delete(id);
      return;
    }
    const reply = replyTo(id);
    if (!listener(method, params ?? {}, reply)) reply.error(METHOD_NOT_FOUND, `The panel has no method ${method}.`);
  });
}

/** Only the first reply is sent, so that a double click answers once. */
function replyTo(id: Message["id"]): Reply {
  let open = id !== undefined;
  function send(message: Parameters<typeof post>[0]): void {
    if (open) post(message);
    open = false;
  }
  return {
    result: (result): void => send({ id, result }),
    error: (code, message): void => send({ id, error: { code, message } }),
  };
}
