// One running Midcall. The test starts the process itself and WebKitWebDriver joins it, so that signals and the exit
// status are the test's to use.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Page } from "./page.mjs";
import { descendants, freePort, isAlive, until } from "./processes.mjs";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const PROGRAM = join(ROOT, "target/debug/midcall-desktop");
const SCREENSHOTS = join(ROOT, "target/screenshots");

export class App {
  /** @type {Page} */
  page;
  file = PROGRAM;
  #seen = [];
  #inspector;
  #driver;

  constructor(desktop) {
    this.desktop = desktop;
  }

  async start(env) {
    // WebDriver's screenshot of a page that is painted directly waits until the page changes.
    await this.open({ ...(await this.automation()), WEBKIT_DISABLE_DMABUF_RENDERER: "0", ...env });
    await this.join(this.program);
  }

  /** The variables with which an app lets `join` take hold of its page. */
  async automation() {
    this.#inspector = `127.0.0.1:${await freePort()}`;
    return { TAURI_WEBVIEW_AUTOMATION: "true", WEBKIT_INSPECTOR_SERVER: this.#inspector };
  }

  /** Opens a WebDriver session, in place of any earlier one. It fails at once if `program` ends. */
  async join(program = { until }) {
    await this.#driver?.stop();
    const port = await freePort();
    const flags = ["--host=127.0.0.1", `--port=${port}`, `--target=${this.#inspector}`];
    this.#driver = this.desktop.spawn("WebKitWebDriver", flags);
    this.page = await program.until("a WebDriver session", () => Page.join(`http://127.0.0.1:${port}`));
    await this.ready();
  }

  ready() {
    return this.page.find("main");
  }

  async open(env) {
    this.program = this.desktop.spawn(this.file, [], env);
    const search = ["search", "--onlyvisible", "--pid", String(this.program.child.pid)];
    this.window = await this.program.until("the window", () => this.xdotool(...search));
  }

  xdotool(...args) {
    return this.desktop.run("xdotool", args);
  }

  /** Presses keys on the X server, as a keyboard does. Names are xdotool's: "Tab", "Return", "ctrl+k". */
  press(...keys) {
    return this.#sendAndWait(keys.length, "key", "--delay", "60", ...keys);
  }

  /** One line of text. */
  type(text) {
    return this.#sendAndWait([...text].length, "type", "--delay", "30", "--", text);
  }

  #send(...input) {
    return this.xdotool("windowactivate", "--sync", this.window, ...input);
  }

  /** Keys travel apart from WebDriver's commands, and the next command must not overtake them. */
  async #sendAndWait(count, ...input) {
    await this.page.evaluate((count) => {
      window.keysAwaited = count;
      window.countKey ??= ({ key }) => ["Shift", "Control", "Alt"].includes(key) || window.keysAwaited--;
      addEventListener("keydown", window.countKey, { capture: true });
    }, count);
    await this.#send(...input);
    await this.program.until("the keys to arrive", () => this.page.evaluate(() => window.keysAwaited <= 0));
  }

  /** Closes the window through the window manager. */
  close() {
    return this.#send("key", "alt+F4");
  }

  /** Reloads by keyboard, and waits for the new page. */
  async reload() {
    await this.page.evaluate(() => {
      window.isOldPage = true;
    });
    await this.#send("key", "ctrl+r");
    await this.program.until("a new page", () => this.page.evaluate(() => !window.isOldPage));
    await this.page.find("main");
  }

  /** Writes target/screenshots/NAME.png, once nothing is moving. */
  async screenshot(name) {
    await this.page.evaluate(async () => {
      const ending = document.getAnimations().filter((one) => one.effect.getComputedTiming().endTime !== Infinity);
      await Promise.allSettled(ending.map((animation) => animation.finished));
      // The picture is of the last frame on the screen, which lags behind the page.
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
    const picture = Buffer.from(await this.page.command("GET", "/screenshot"), "base64");
    mkdirSync(SCREENSHOTS, { recursive: true });
    writeFileSync(join(SCREENSHOTS, `${name}.png`), picture);
  }

  /** The processes below the app right now. */
  children() {
    const children = this.program && !this.program.status ? descendants(this.program.child.pid) : [];
    this.#seen.push(...children);
    return children;
  }

  /** Also ends whatever a faulty app left behind. */
  async stop() {
    this.children();
    await this.program?.stop();
    for (const child of this.#seen) {
      try {
        if (isAlive(child)) process.kill(child.pid, "SIGKILL");
      } catch (error) {
        if (error.code !== "ESRCH") throw error;
      }
    }
  }
}
