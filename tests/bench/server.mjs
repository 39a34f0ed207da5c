// The load, the same for each host: a stdio server of the 2025 era.
//
//   node server.mjs FOLDER [HANDSHAKE_DELAY_MS]
//
// An asking tool waits until the click that ran it has settled, then writes its questions at once. It adds the time
// just before that write to FOLDER/stamps, as a line. Listing its tools adds its process id to FOLDER/listed.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { LOADS } from "./loads.mjs";

const SETTLE_MS = 400;

const [folder, handshakeDelay = 0] = process.argv.slice(2);
const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const send = (message) => process.stdout.write(line(message));
const text = (words) => ({ content: [{ type: "text", text: words }] });
/** What to do with the answer to each open question. */
const waiting = new Map();
let asked = 0;

async function ask({ properties, questions = 1 }) {
  const requestedSchema = { type: "object", properties: properties() };
  const ids = Array.from({ length: questions }, () => `q${asked++}`);
  const question = (id) => ({ mode: "form", message: `Benchmark ${id}`, requestedSchema });
  const frames = Buffer.from(
    ids.map((id) => line({ id, method: "elicitation/create", params: question(id) })).join(""),
  );
  const answers = ids.map((id) => new Promise((answered) => waiting.set(id, answered)));
  await sleep(SETTLE_MS);
  const now = Date.now();
  process.stdout.write(frames);
  appendFileSync(join(folder, "stamps"), `${now}\n`);
  return text((await Promise.all(answers))[0]?.action ?? "refused");
}

const METHODS = {
  async initialize() {
    await sleep(Number(handshakeDelay));
    return { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "bench", version: "1" } };
  },
  ping: () => ({}),
  "tools/list"() {
    appendFileSync(join(folder, "listed"), `${process.pid}\n`);
    return { tools: [...Object.keys(LOADS), "echo"].map((name) => ({ name, inputSchema: { type: "object" } })) };
  },
  "tools/call": ({ name }) => (name === "echo" ? text("echo") : ask(LOADS[name])),
};

const input = createInterface({ input: process.stdin });
input.on("close", () => process.exit());
input.on("line", async (frame) => {
  const { id, method, params, result } = JSON.parse(frame);
  if (id === undefined) return;
  if (!method) waiting.get(id)?.(result);
  else if (METHODS[method]) send({ id, result: await METHODS[method](params) });
  else send({ id, error: { code: -32601, message: "Method not found" } });
});
