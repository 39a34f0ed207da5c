// One run of a host, on a profile of its own, with the benchmark's server.
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { LOADS } from "./loads.mjs";
import { watchQuestion } from "./probes.mjs";
import { followHost } from "./usage.mjs";

const SERVER = fileURLToPath(new URL("server.mjs", import.meta.url));
/** In each host, a blank place that the dialog's backdrop covers. */
const BACKDROP = [200, 700];
/** Longer than the Inspector takes to change its screen. */
const SETTLE_MS = 1000;
const PATIENCE_MS = 50_000;

/** Gives the time at which `isSo` first holds. It asks every millisecond. */
export async function timeOf(what, isSo) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!isSo()) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(1);
  }
  return Date.now();
}

/** A host adds `launch`, `drive`, `pick`, `run`, `cancel` and `stop`, and has a `page` once it is driven. */
export class Session {
  /** The brightness at `BACKDROP` with no dialog. */
  #bare;

  /** Gives what `work` gives, and stops the host either way. */
  static async use(desktop, work) {
    const session = new this(desktop);
    try {
      return await work(session);
    } finally {
      await session.stop();
    }
  }

  constructor(desktop) {
    this.desktop = desktop;
    this.folder = mkdtempSync(join(desktop.folder, "session-"));
    this.processes = followHost(this.folder);
  }

  server(handshakeDelay = 0) {
    return { command: process.execPath, args: [SERVER, this.folder, String(handshakeDelay)] };
  }

  #notes(name) {
    return readFileSync(join(this.folder, name), { encoding: "utf8", flag: "a+" }).split("\n").slice(0, -1).map(Number);
  }

  /** How many servers have been asked for their tools. */
  listed() {
    return new Set(this.#notes("listed")).size;
  }

  /** When each question was written. */
  stamps() {
    return this.#notes("stamps");
  }

  /** Runs the picked tool, and gives each time of its question in ms since the server's write. It stays open. */
  async ask(tool, { queued, run = () => this.run(), servers = 1 } = {}) {
    this.#bare ??= await sleep(SETTLE_MS).then(() => this.desktop.brightnessAt(...BACKDROP));
    await timeOf("the last dialog to leave the screen", () => !this.#isDimmed());
    await this.page.evaluate(watchQuestion, { fields: LOADS[tool].fields, queued, patience: PATIENCE_MS });
    await run();
    const [times, onScreen] = await Promise.all([this.page.evaluate(() => window.probe), this.#backdropTime()]);
    const written = Math.min(...this.stamps().slice(-servers));
    if (onScreen < written) throw new Error("The screen changed before the server asked.");
    return Object.fromEntries(Object.entries({ ...times, onScreen }).map(([name, time]) => [name, time - written]));
  }

  #backdropTime() {
    return timeOf("the dialog to reach the screen", () => this.#isDimmed());
  }

  #isDimmed() {
    return this.desktop.brightnessAt(...BACKDROP) < this.#bare - 2;
  }
}
