// What the gateway adds to a call: the same tool of the same server, called directly and through the running app.
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Midcall, PROGRAMS } from "./midcall.mjs";
import { each, figures, median, repeat } from "./samples.mjs";

const CALLS_PER_ROUND = 50;
const WARM_UP_CALLS = 100;

/** The least that a client can be, so that its own time hides nothing. Gives a function that times one call. */
async function connect(program, tool) {
  let pending;
  let lastId = 0;
  const send = (message) => program.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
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

export function gateway({ desktop, rounds }) {
  return Midcall.use(desktop, async (host) => {
    const server = host.server();
    await host.launch({ bench: { ...server, gateway: true } });
    const programs = [
      desktop.spawn(server.command, server.args),
      desktop.spawn(join(PROGRAMS, "midcall"), ["gateway"], host.env),
    ];
    try {
      const [direct, relayed] = [await connect(programs[0], "echo"), await connect(programs[1], "bench__echo")];
      const pair = async () => ({ direct: await direct(), relayed: await relayed() });
      await repeat(WARM_UP_CALLS, pair);
      const pairs = await repeat(rounds * CALLS_PER_ROUND, pair);
      const added = pairs.map((one) => one.relayed - one.direct);
      return { gateway: { ...figures("midcall", added), direct: median(each(pairs, "direct")) } };
    } finally {
      for (const program of programs) await program.stop();
    }
  });
}
