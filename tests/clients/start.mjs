// Starts a real SDK client on `midcall gateway` until the test ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const TARGET = process.env.CARGO_TARGET_DIR ?? join(HERE, "../../target");
const MIDCALL = join(TARGET, "debug/midcall");

/** Each is also the name that its client gives itself. */
export const CLIENTS = ["TypeScript 2025", "TypeScript 2026", "Python 2025", "Python 2026"];

/**
 * `call` and `list` resolve to the MCP result, or reject with the SDK's error. `flags` go to the gateway, unless
 * `args` names another command of `midcall`.
 */
export function startClient(
  name,
  home,
  { flags = [], args = ["gateway", ...flags], env = {}, midcall = MIDCALL } = {},
) {
  const [language, era] = name.split(" ");
  const python = () => JSON.parse(readFileSync(join(TARGET, "test-tools/servers.json"), "utf8")).py_mcp2.command;
  const [program, script] = language === "Python" ? [python(), "client.py"] : [process.execPath, "client.mjs"];
  const child = spawn(program, [join(HERE, script), era, midcall, ...args], {
    env: { ...process.env, ...env, MIDCALL_HOME: home },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const waiting = [];
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, result, error } = JSON.parse(line);
    if (error === undefined) waiting[id].resolve(result);
    else waiting[id].reject(new Error(error));
  });
  const send = (request) =>
    new Promise((resolve, reject) => {
      child.stdin.write(`${JSON.stringify({ id: waiting.push({ resolve, reject }) - 1, ...request })}\n`);
      exited.then(([status]) => status !== 0 && reject(new Error(`${name} exited with status ${status}`)));
    });
  const close = async () => {
    child.stdin.end();
    await exited;
  };
  onTestFinished(close);
  return { call: (tool, args) => send({ tool, arguments: args }), list: (list = "tools") => send({ list }), close };
}
