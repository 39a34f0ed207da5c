// How long memory takes to look a form up when it is large. The window plays no part in that, so this drives the host.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { asInput, scripted, startBridge } from "../ui/bridge.mjs";
import { PROGRAMS } from "./midcall.mjs";
import { figures, repeat } from "./samples.mjs";

const FIELDS = 5000;
/** The most that a look-up reads for one field, so that each look-up is the longest there is. */
const VALUES = 20;
const LOOK_UPS_PER_ROUND = 20;

async function until(probe) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(10)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`This never came true: ${probe}`);
}

async function start(home) {
  const bridge = startBridge(home, { program: join(PROGRAMS, "midcall-bridge") });
  await until(async () => (await bridge.snapshot()).catalogs[0]?.items.length);
  return bridge;
}

async function ask(bridge, numbers) {
  const properties = Object.fromEntries(numbers.map((number) => [`stop${number}`, { type: "string" }]));
  await bridge.startTool("s", "ask", {
    request: { message: "Where?", requestedSchema: { type: "object", properties } },
  });
  return until(async () => (await bridge.snapshot()).questions[0]);
}

/** Memory learns an answer once the server has it. */
async function finishCalls(bridge) {
  await until(async () => (await bridge.snapshot()).calls.every((call) => call.endedAt));
}

export async function memory({ rounds }) {
  const home = mkdtempSync(join(tmpdir(), "midcall-bench-"));
  writeFileSync(join(home, "mcp.json"), JSON.stringify({ mcpServers: { s: scripted() } }));
  let bridge = await start(home);
  try {
    const all = Array.from({ length: FIELDS }, (_, number) => number);
    for (let value = 0; value < VALUES; value++) {
      const answer = { type: "submit", draft: all.map((field) => [field, asInput(`Place ${field}, ${value}`)]) };
      await bridge.rpc({ type: "answerAndKeep", id: (await ask(bridge, all)).id, answer, keep: { remember: true } });
      await finishCalls(bridge);
    }
    await bridge.stop();
    bridge = await start(home);
    const { total } = await bridge.rpc({ type: "listMemory", filter: { query: "", server: null }, limit: 1 });
    if (total !== FIELDS * VALUES) throw new Error(`Memory holds ${total} answers.`);

    const spread = all.filter((number) => number % 500 === 250);
    // A form is looked up again only when it is first shown, so each sample has a question of its own.
    const times = await repeat(rounds * LOOK_UPS_PER_ROUND, async () => {
      const { id, memory: found } = await ask(bridge, spread);
      if (found.known.length !== spread.length) throw new Error(`Memory knew ${found.known.length} fields.`);
      const started = performance.now();
      await bridge.rpc({ type: "recall", id });
      const time = performance.now() - started;
      await bridge.rpc({ type: "answer", id, answer: { type: "cancel" } });
      await finishCalls(bridge);
      return time;
    });
    return { lookUp100k: figures("midcall", times) };
  } finally {
    await bridge.stop();
    rmSync(home, { recursive: true, force: true });
  }
}
