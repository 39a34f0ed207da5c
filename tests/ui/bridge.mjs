// The real host on a scratch profile, driven over the pipes of `midcall-bridge`. It needs no browser and no test runner.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXE = process.platform === "win32" ? ".exe" : "";
const BRIDGE = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug", `midcall-bridge${EXE}`);

/** The `mcp.json` entry of a Node server in tests/servers. */
export function nodeServer(file, ...flags) {
  return { command: process.execPath, args: [join(ROOT, "tests/servers", file), ...flags] };
}

export const scripted = (...flags) => nodeServer("scripted.mjs", ...flags);

/** `launcher` is a command line that runs the program after it, such as `prlimit`. */
export function startBridge(home, { env = {}, launcher = [], program = BRIDGE } = {}) {
  if (!existsSync(program)) throw new Error(`${program} is missing. \`cargo xtask test\` builds it.`);
  // A bus that does not exist keeps the host away from the person's own keyring.
  const DBUS_SESSION_BUS_ADDRESS = `unix:path=${join(home, "no-bus")}`;
  // Nor does it see the settings of the person's other apps.
  const folders = { HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: join(home, ".config"), APPDATA: home };
  const movesSettings = /^(CLAUDE_CONFIG_DIR|CLINE_|CODEX_HOME|COPILOT_HOME|GEMINI_CLI_HOME|GOOSE_PATH_ROOT|OPENCODE_)/;
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !movesSettings.test(name)));
  const [command, ...args] = [...launcher, program];
  const child = spawn(command, args, {
    env: { ...inherited, ...folders, MIDCALL_HOME: home, DBUS_SESSION_BUS_ADDRESS, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit").then(([status, signal]) => status ?? signal);
  const handlers = [];
  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    handlers[message.id](message);
  });
  const write = (line) => child.stdin.writable && child.stdin.write(`${JSON.stringify(line)}\n`);
  const send = (line, handler) => {
    const id = handlers.push(handler) - 1;
    write({ id, ...line });
    return id;
  };

  const bridge = {
    pid: child.pid,
    /** Resolves to the host's exit status, or the signal that ended it. */
    exited,
    ...requestsOver((request) => new Promise((resolve) => send({ request }, resolve))),
    panelPage: (page) => new Promise((resolve) => send({ page }, ({ reply }) => resolve(reply))),

    /** Returns the function that ends the subscription. */
    subscribe(onEvents) {
      const id = send({}, ({ events }) => onEvents(events));
      return () => {
        handlers[id] = () => {};
        write({ id, unsubscribe: true });
      };
    },

    snapshot: () =>
      new Promise((resolve) => {
        const unsubscribe = bridge.subscribe(([first]) => {
          unsubscribe();
          resolve(first);
        });
      }),

    async listsTools(name) {
      const { catalogs } = await bridge.snapshot();
      return catalogs.some(({ server, items }) => server === name && items.some(({ kind }) => kind === "tool"));
    },

    stop() {
      child.stdin.end();
      return exited;
    },
  };
  return bridge;
}

/** `ask` sends a request to the host, and resolves to `{ reply }` or `{ error }`. */
export function requestsOver(ask) {
  const host = {
    ask,

    /** Resolves to the reply's value, or rejects with the host's error. */
    async rpc(request) {
      const { reply, error } = await host.ask(request);
      if (error) throw Object.assign(new Error(error.message ?? error), { hostError: error });
      return reply.value;
    },

    /** Starts a tool that its server has listed, and returns the call's id. */
    async startTool(server, name, args = {}) {
      const target = { server, kind: "tool", name };
      const { form } = await host.rpc({ type: "openArguments", target });
      const draft = Object.entries(args).map(([key, value]) => [
        form.fields.findIndex((field) => field.name === key),
        asInput(value),
      ]);
      return host.rpc({ type: "startCall", target, draft });
    },
  };
  return host;
}

export function asInput(value) {
  if (typeof value === "number") return { type: "number", text: String(value), decimal: "." };
  if (typeof value === "boolean") return { type: "boolean", value };
  return { type: "text", text: typeof value === "string" ? value : JSON.stringify(value) };
}
