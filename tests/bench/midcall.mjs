// The release build of Midcall, in its real window.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, ROOT } from "../window/harness/app.mjs";
import { HEIGHT, WIDTH } from "../window/harness/desktop.mjs";
import { descendants, until } from "../window/harness/processes.mjs";
import { openTool, rpc } from "../window/harness/servers.mjs";
import { dialogClosed, installClock } from "./probes.mjs";
import { Session, timeOf } from "./session.mjs";

export const PROGRAMS = process.env.MIDCALL_BENCH_PROGRAMS ?? join(ROOT, "target/release");

/** The sidebar's mark on the current screen, which is drawn only once the page has the host's state. */
const MARK = Buffer.from([0xed, 0xef, 0xe2]);
/** The band of the screen that the mark crosses, as rows to look at. */
const MARK_ROWS = Array.from({ length: 8 }, (_, step) => HEIGHT / 6 + 16 * step);

/** Clicks inside the page, because a click through the driver takes longer than a round. */
async function clickWhenReady({ selector, text }) {
  const find = () => [...document.querySelectorAll(selector)].find((one) => one.textContent.trim().match(text));
  while (!find() || find().ariaDisabled === "true") await new Promise((later) => setTimeout(later, 20));
  find().click();
}

class ReleaseApp extends App {
  file = join(PROGRAMS, "midcall-desktop");

  /** Asking for a role would make WebKit keep an accessibility tree from then on, as it does for a screen reader. */
  ready() {
    return this.program.until("the page", () => this.page.evaluate(() => document.querySelector("main") !== null));
  }
}

export class Midcall extends Session {
  static key = "midcall";
  static #renderer;
  app = new ReleaseApp(this.desktop);
  env = { MIDCALL_HOME: this.folder };
  /** The other keys of mcp.json. */
  settings = {};

  configure(servers = { bench: this.server() }) {
    writeFileSync(join(this.folder, "mcp.json"), JSON.stringify({ mcpServers: servers, ...this.settings }));
  }

  /** Starts it as a person does, with no driver. Gives the ms until its first screen is on the display. */
  async launch(servers) {
    const isShown = () => MARK_ROWS.some((y) => this.desktop.pixels(0, y, WIDTH / 4).includes(MARK));
    this.configure(servers);
    await timeOf("the last window to go", () => !isShown());
    const started = Date.now();
    const program = this.desktop.spawn(this.app.file, [], this.env);
    this.app.program = program;
    const shown = await timeOf("Midcall's first screen", () => program.status || isShown());
    if (program.status) throw new Error(`Midcall ended as it started:\n${program.stderr}`);
    return shown - started;
  }

  /** Under a driver, Midcall leaves the renderer alone. The benchmark wants the one that a person gets. */
  async #findRenderer() {
    await this.launch({});
    const page = descendants(this.app.program.child.pid).find(({ name }) => name.startsWith("WebKitWebProc"));
    const variables = readFileSync(`/proc/${page.pid}/environ`, "utf8").split("\0");
    return Object.fromEntries(
      variables.filter((one) => /^(WEBKIT_DISABLE_|GDK_GL=)/.test(one)).map((one) => one.split("=")),
    );
  }

  async drive(servers) {
    Midcall.#renderer ??= await Midcall.use(this.desktop, (undriven) => undriven.#findRenderer());
    this.configure(servers);
    await this.app.start({ ...Midcall.#renderer, ...this.env });
    this.page = this.app.page;
    await this.page.command("POST", "/timeouts", { script: 55_000 });
    await this.page.evaluate(installClock);
  }

  /** Waits until `count` servers list their tools. */
  connected(count) {
    const listed = () => document.querySelectorAll(".sidebar-servers [data-state=connected]").length;
    return until(`${count} servers`, async () => (await this.page.evaluate(listed)) === count);
  }

  click(selector, text) {
    return this.page.evaluate(clickWhenReady, { selector, text });
  }

  async pick(tool) {
    await openTool(this.app, "bench", tool);
    await this.click("[role=option]", `^${tool}(?!\\d)`);
  }

  run() {
    return this.click("main button", "^Run$");
  }

  async cancel() {
    await this.click("[role=dialog] button", "^Cancel$");
    await this.page.evaluate(dialogClosed);
  }

  /** Starts `tool` on each of `servers` at once. */
  runOn(servers, tool) {
    const start = (server) => ({ type: "startCall", target: { server, kind: "tool", name: tool }, draft: [] });
    return Promise.all(servers.map((server) => rpc(this.app, start(server))));
  }

  async declineAll(servers) {
    for (const server of servers) await rpc(this.app, { type: "declineAll", server });
    await until("an empty queue", () => this.page.evaluate(() => !document.querySelector(".sidebar-count")));
    // A click ends the pause that typing puts on new questions.
    await this.click("nav button", "^Tools");
  }

  async stop() {
    await this.app.stop();
  }
}
