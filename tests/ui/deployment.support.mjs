// The real host with one server, `s`, and the command line on the same profile. No browser is needed.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { MIDCALL } from "../clients/agent.mjs";
import { found, newHome, startApp } from "./wrap.support.mjs";

export async function hostOf(entry) {
  const home = newHome({ mcpServers: { s: entry } });
  const app = await startApp(home);
  const server = async () => (await app.snapshot()).servers[0];
  const once = (fits) => found(async () => [await server()].find(fits));
  const ended = (id) => found(async () => (await app.snapshot()).calls.find((call) => call.id === id && call.endedAt));
  const host = {
    ...app,
    home,
    server,
    once,
    settled: () => once(({ state }) => state.type !== "connecting"),
    connected: async () => (await once(({ state }) => state.type === "connected")).state,
    catalog: async () => (await app.snapshot()).catalogs[0],
    tools: async () => (await host.catalog()).items.map(({ name }) => name),
    /** The text of a call's result, or why it has none. */
    async outcomeOf(id) {
      const { state } = await ended(id);
      return state.type === "done" ? state.result.blocks[0].text : `failed: ${state.message}`;
    },
    async run(tool, args) {
      await host.connected();
      return host.outcomeOf(await app.startTool("s", tool, args));
    },
    async askAndAnswer() {
      const call = await app.startTool("s", "ask");
      await app.submit(await app.question(), { name: "Ada" });
      return host.outcomeOf(call);
    },
  };
  return host;
}

/** Resolves to the status and to what was printed. */
export function midcall(home, args, env = {}) {
  const own = { PATH: process.env.PATH, HOME: home, DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, "no-bus")}` };
  return new Promise((resolve) => {
    const child = execFile(MIDCALL, args, { env: { ...own, MIDCALL_HOME: home, ...env } }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout: stdout.trim(), stderr }),
    );
    child.stdin.end();
  });
}

export const callOnce = (entry, ...args) =>
  midcall(newHome({ mcpServers: { s: entry } }), ["call", "s", ...(args.length > 0 ? args : ["hello"])]);
