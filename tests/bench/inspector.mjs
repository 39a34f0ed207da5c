// MCP Inspector at its best: in a headed Chromium, with its monitoring sidebar closed.
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { freePort } from "../window/harness/processes.mjs";
import { dialogClosed, installClock } from "./probes.mjs";
import { Session, timeOf } from "./session.mjs";

const PROGRAM = fileURLToPath(new URL("node_modules/.bin/mcp-inspector", import.meta.url));
const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
/** Its page links to web fonts. Nothing may leave the machine, and a refused look-up costs no time. */
const OFFLINE = ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

function findBrowser() {
  const folders = process.env.PATH.split(delimiter);
  const found = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`Install Chromium: none of ${BROWSERS.join(", ")} is on the PATH.`);
  return found;
}

export class Inspector extends Session {
  static key = "inspector";

  /** Gives the ms until its Connect switch is laid out. Then it connects, so that it idles as Midcall does. */
  async launch() {
    const catalog = join(this.folder, "mcp.json");
    writeFileSync(catalog, JSON.stringify({ mcpServers: { bench: { type: "stdio", ...this.server() } } }));
    const port = await freePort();
    const env = {
      HOME: this.folder,
      HOST: "127.0.0.1",
      CLIENT_PORT: port,
      MCP_SANDBOX_PORT: await freePort(),
      MCP_APP_ORIGIN_PORT: await freePort(),
      MCP_AUTO_OPEN_ENABLED: "false",
      MCP_INSPECTOR_SECRET_STORE: "memory",
    };
    const options = {
      executablePath: findBrowser(),
      headless: false,
      args: OFFLINE,
      env: { ...this.desktop.env, HOME: this.folder },
    };

    const started = Date.now();
    const backend = this.desktop.spawn(process.execPath, [PROGRAM, "--catalog", catalog], env);
    this.backend = backend;
    const address = () => backend.stdout.match(new RegExp(`(http://127.0.0.1:${port}\\S*)\\s`))?.[1];
    await timeOf("the Inspector's address", () => backend.status || address());
    if (backend.status) throw new Error(`The Inspector ended as it started:\n${backend.stderr}`);
    this.browser = await chromium.launch(options);
    this.page = await this.browser.newPage({ viewport: { width: 1100, height: 740 } });
    await this.page.goto(address(), { waitUntil: "commit" });
    await this.page.waitForFunction(
      () => document.querySelector("[role=switch][aria-label^=Connect]")?.parentElement.offsetWidth > 0,
    );
    const usable = Date.now();

    await this.page.getByRole("switch").click({ force: true });
    await this.page.getByRole("banner").getByText("Tools", { exact: true }).click();
    await this.page.getByRole("button", { name: "Close monitoring sidebar" }).click();
    return usable - started;
  }

  async drive() {
    await this.launch();
    await this.page.evaluate(installClock);
  }

  pick(tool) {
    return this.page.getByRole("button", { name: tool, exact: true }).click();
  }

  run() {
    return this.page.locator('button:has-text("Execute Tool")').click();
  }

  async cancel() {
    await this.page.locator('[role=dialog] button:has-text("Cancel")').click();
    await this.page.evaluate(dialogClosed);
    await this.page.locator('[aria-label="Close results"]').click();
  }

  async stop() {
    await this.browser?.close();
    await this.backend?.stop();
  }
}
