// The least that a client can be, so that its own time hides nothing.
import { createInterface } from "node:readline";

export const CALLS_PER_ROUND = 50;
export const WARM_UP_CALLS = 100;

const sendTo = (program, message) => program.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

/** Calls a tool of a connected program, and gives a function that cancels the call. */
export function startCall(program, name) {
  const id = crypto.randomUUID();
  sendTo(program, { id, method: "tools/call", params: { name, arguments: {} } });
  return () => sendTo(program, { method: "notifications/cancelled", params: { requestId: id } });
}

/** Gives a function that times one call. */
export async function connect(program, tool) {
  let pending;
  let lastId = 0;
  const send = (message) => sendTo(program, message);
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      pending = { resolve, reject };
      send({ id: ++lastId, method, params });
    });
  program.child.on("exit", () => pending.reject(new Error(`${program.child.spawnfile} ended:\n${program.stderr}`)));
  createInterface({ input: program.child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.id === lastId) pending.resolve(message);
  });

  const clientInfo = { name: "bench", version: "1" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  await request("tools/list", {});
  return async () => {
    const started = performance.now();
    const reply = await request("tools/call", { name: tool, arguments: {} });
    const time = performance.now() - started;
    if (reply.result?.content[0].text !== "echo") throw new Error(`${tool} gave ${JSON.stringify(reply)}`);
    return time;
  };
}
