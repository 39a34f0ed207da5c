// Starts, watches and ends the programs of one test. Only ever by process id, and only those that it started.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60_000;

/** Repeats `attempt` until it gives something. If it never does, the error says `what` was awaited. */
export async function until(what, attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (let cause; ; await sleep(50)) {
    try {
      const value = await attempt();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`, { cause });
  }
}

export class Program {
  stdout = "";
  stderr = "";
  /** `{ code, signal }` once it has ended. */
  status;

  constructor(command, args, options) {
    this.child = spawn(command, args, { ...options, stdio: ["pipe", "pipe", "pipe"] });
    this.child.stdout.on("data", (text) => {
      this.stdout += text;
    });
    this.child.stderr.on("data", (text) => {
      this.stderr += text;
    });
    this.child.on("exit", (code, signal) => {
      this.status = { code, signal };
    });
    this.child.on("error", (error) => {
      this.stderr += `${error.message}. Run \`cargo xtask test window\`, which installs and builds what is needed.`;
      this.status = { code: error.code, signal: null };
    });
  }

  /** Like `until`, but fails at once when this program ends instead. */
  async until(what, attempt) {
    const value = await until(what, () => this.status ?? attempt());
    if (this.status) throw new Error(`${this.child.spawnfile} ended while waiting for ${what}:\n${this.stderr}`);
    return value;
  }

  firstLine() {
    return this.until("its first line", () => this.stdout.match(/^(.+)\n/)?.[1]);
  }

  ended() {
    return until(`the end of ${this.child.spawnfile}`, () => this.status);
  }

  async stop() {
    this.child.kill("SIGTERM");
    const insist = setTimeout(() => this.child.kill("SIGKILL"), 5000);
    await this.ended().finally(() => clearTimeout(insist));
  }
}

function inspect(pid) {
  try {
    const [, name, rest] = readFileSync(`/proc/${pid}/stat`, "utf8").match(/\((.*)\) (.*)/s);
    const fields = rest.split(" ");
    return fields[0] === "Z" ? undefined : { pid: Number(pid), name, parent: Number(fields[1]), started: fields[19] };
  } catch {
    return undefined;
  }
}

/** Every process below `pid`. Ask while it lives, since orphans get a new parent. */
export function descendants(pid) {
  const all = readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && inspect(name)) || []);
  const below = (parent) => all.filter((one) => one.parent === parent).flatMap((one) => [one, ...below(one.pid)]);
  return below(pid);
}

/** The start time tells a process from a later one with the same id. */
export const isAlive = ({ pid, started }) => inspect(pid)?.started === started;

export async function freePort() {
  const server = createServer();
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}
