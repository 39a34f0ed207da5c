// A scripted AI app that runs one server behind `midcall wrap`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { PATIENCE_MS } from "./waiting.mjs";

const CLIENT = { name: "soak", version: "1" };
const ENDED = { error: { message: "The wrapper ended." } };

/** One run of the wrapper. It has a process group of its own, and no display on which to start an app. */
function startSession(midcall, home, { name, protocol, program, env }) {
  // A call that hangs must not be hidden by the reply that tells a model to repeat it.
  const flags = ["--name", name, "--patience", String((10 * PATIENCE_MS) / 1000)];
  const child = spawn(midcall, ["wrap", ...flags, "--", program.command, ...program.args], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, MIDCALL_HOME: home, ...env },
    stdio: ["pipe", "pipe", "inherit"],
    detached: true,
  });
  const waiting = new Map();
  let lastId = 0;
  const settle = (id, frame) => {
    waiting.get(id)?.(frame);
    waiting.delete(id);
  };
  const session = { pid: child.pid, isOver: false, request, close };
  const closed = once(child, "close").then(() => {
    session.isOver = true;
    for (const id of waiting.keys()) settle(id, ENDED);
  });
  child.stdin.on("error", () => {});
  createInterface({ input: child.stdout }).on("line", (line) => {
    const frame = JSON.parse(line);
    if (!frame.method) settle(frame.id, frame);
  });
  const write = (frame) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...frame })}\n`);
  const _meta = protocol === "2026-07-28" && {
    "io.modelcontextprotocol/protocolVersion": protocol,
    "io.modelcontextprotocol/clientInfo": CLIENT,
    "io.modelcontextprotocol/clientCapabilities": {},
  };

  function request(method, params) {
    const id = ++lastId;
    const reply = new Promise((resolve) => (session.isOver ? resolve(ENDED) : waiting.set(id, resolve)));
    write({ id, method, params: { ...params, ...(_meta && { _meta }) } });
    function cancel() {
      write({ method: "notifications/cancelled", params: { requestId: id } });
      settle(id, {});
    }
    return { reply, cancel };
  }

  function close() {
    child.stdin.end();
    return closed;
  }

  const opening = _meta
    ? request("server/discover")
    : request("initialize", { protocolVersion: protocol, capabilities: {}, clientInfo: CLIENT });
  session.opened = opening.reply.then(() => _meta || write({ method: "notifications/initialized" }));
  return session;
}

export function wrapperFor(midcall, home, server) {
  let session;
  return {
    /** Starts the wrapper, unless it runs. */
    async open() {
      if (!session || session.isOver) session = startSession(midcall, home, server);
      await session.opened;
    },
    call: (name, args = {}) => session.request("tools/call", { name, arguments: args }),
    close: () => session?.close(),
    pid: () => session.pid,
  };
}
