// Opens the built UI in Chromium on the real host. No port is opened, and the UI holds no test code: the files come
// through the browser's request interception, and Tauri's IPC is replaced from outside by a pipe to `midcall-bridge`.
//
// Build first: `cargo build --workspace --bin midcall --bin midcall-bridge`, and `npm run build` in ui/.
// MIDCALL_UI_DIST names another folder than ui/dist.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import axeCore from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { EXE, nodeServer, ROOT, scripted, startBridge } from "./bridge.mjs";

const DIST = process.env.MIDCALL_UI_DIST ?? join(ROOT, "ui/dist");
const ORIGIN = "http://midcall.localhost";
const PACK_ORIGIN = "http://midcall-pack.localhost";
const BROWSERS = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "chrome",
];

export { nodeServer, scripted };

/** Starts the scripted server on a loopback port until the test ends, and returns its URL. */
export async function scriptedOverHttp(...flags) {
  const { command, args } = scripted("--http", ...flags);
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());
  const [url] = await once(createInterface({ input: child.stdout }), "line");
  return url;
}

let browser;
afterAll(async () => {
  await (await browser)?.close();
  browser = undefined;
});

/** It reaches no address, or with `loopback` only 127.0.0.1. */
export function launchBrowser({ loopback = false } = {}) {
  const folders = process.env.PATH.split(delimiter);
  const executablePath = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name + EXE))).find(existsSync);
  if (!executablePath) throw new Error(`Install Chromium: none of ${BROWSERS.join(", ")} is on the PATH.`);
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    `--host-resolver-rules=MAP * ~NOTFOUND${loopback ? ", EXCLUDE 127.0.0.1" : ""}`,
  ];
  return chromium.launch({ executablePath, args, ignoreDefaultArgs: ["--hide-scrollbars"] });
}

function appPolicy() {
  const { csp } = JSON.parse(readFileSync(join(ROOT, "src-tauri/tauri.conf.json"), "utf8")).app.security;
  if (typeof csp === "string") return csp;
  return Object.entries(csp)
    .map((directive) => directive.flat().join(" "))
    .join("; ");
}

async function serveUi(page, problems, bridge) {
  const headers = { "content-security-policy": appPolicy() };
  await page.route("**/*", async (route) => {
    const url = new URL(route.request().url());
    if (url.origin === PACK_ORIGIN) return route.fulfill((await bridge.panelPage(url.href)) ?? { body: "" });
    const path = join(DIST, url.pathname === "/" ? "index.html" : url.pathname);
    if (url.origin === ORIGIN && existsSync(path)) return route.fulfill({ path, headers });
    if (url.href === `${ORIGIN}/favicon.ico`) return route.fulfill({ status: 204 });
    problems.push(`The page requested ${url}`);
    return route.abort();
  });
}

// Runs in the page, before the UI. It holds as much of Tauri's internals as `invoke` and `Channel` use.
function installTauriShim() {
  if (window !== top) return;
  const callbacks = [];
  const pageId = crypto.randomUUID();
  window.bridgeDeliver = (to, callback, batch) => to === pageId && callbacks[callback](JSON.parse(batch));
  window.__TAURI_INTERNALS__ = {
    transformCallback: (callback) => callbacks.push(callback) - 1,
    unregisterCallback() {},
    async invoke(command, args) {
      if (command === "subscribe") return window.bridgeSubscribe(pageId, args.channel.id);
      if (command !== "rpc") throw `Command ${command} not found`;
      const { reply, error } = JSON.parse(await window.bridgeAsk(JSON.stringify(args.request)));
      if (error) throw error;
      return reply;
    },
  };
}

async function connectPage(page, bridge) {
  await page.exposeFunction("bridgeAsk", async (request) => JSON.stringify(await bridge.ask(JSON.parse(request))));
  await page.exposeFunction("bridgeSubscribe", (pageId, callback) => {
    let index = 0;
    bridge.subscribe((message) => {
      const delivery = [pageId, callback, JSON.stringify({ message, index: index++ })];
      // The page may have been reloaded or closed since it subscribed.
      page.evaluate((args) => window.bridgeDeliver(...args), delivery).catch(() => {});
    });
  });
  await page.addInitScript(installTauriShim);
}

/**
 * Opens the app on a scratch profile until the test ends. The test fails if the page throws, logs an error (a CSP
 * violation is one) or requests anything outside the UI's files.
 *
 * `servers` becomes `mcpServers`, or `config` is the whole text of `mcp.json`. `env` goes to the host.
 */
export async function openApp({
  servers,
  config = servers && JSON.stringify({ mcpServers: servers }, null, 2),
  env = {},
  locale = "en-US",
  timezone = "UTC",
  colorScheme = "light",
  viewport = { width: 1100, height: 720 },
} = {}) {
  if (!existsSync(join(DIST, "index.html"))) throw new Error(`${DIST} is missing. \`cargo xtask test\` builds it.`);
  const home = mkdtempSync(join(tmpdir(), "midcall-ui-"));
  const [configPath, linksPath, BROWSER] = ["mcp.json", "links.txt", "browser.sh"].map((name) => join(home, name));
  if (config !== undefined) writeFileSync(configPath, config);
  writeFileSync(linksPath, "");
  writeFileSync(BROWSER, `#!/bin/sh\nprintf '%s\\n' "$1" >> '${linksPath}'\n`, { mode: 0o755 });

  const bridge = startBridge(home, { env: { BROWSER, ...env } });
  const problems = [];
  let context;
  onTestFinished(async () => {
    await context?.close();
    const status = await bridge.stop();
    rmSync(home, { recursive: true, force: true });
    expect({ problems, status }).toEqual({ problems: [], status: 0 });
  });

  browser ??= launchBrowser();
  const permissions = ["clipboard-read", "clipboard-write"];
  context = await (await browser).newContext({ locale, timezoneId: timezone, colorScheme, viewport, permissions });
  const page = await context.newPage();
  page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await serveUi(page, problems, bridge);
  await connectPage(page, bridge);
  await page.goto(ORIGIN);
  await page.getByRole("main").waitFor();

  return {
    page,
    home,
    configPath,
    /** What would fail the test at its end. A test that expects some takes them out. */
    problems,
    rpc: bridge.rpc,
    subscribe: bridge.subscribe,
    /** The host's whole state at this moment. */
    snapshot: bridge.snapshot,
    /** The URLs that the host has handed to the system browser. */
    openedLinks: () => readFileSync(linksPath, "utf8").split("\n").filter(Boolean),

    /** Starts a tool behind the UI's back, once its server has listed it, and returns the call's id. */
    async startTool(server, name, args = {}) {
      await expect.poll(() => bridge.listsTools(server), { message: `${server} lists its tools` }).toBe(true);
      return bridge.startTool(server, name, args);
    },

    /** What axe finds wrong with the page, a line for each element. */
    async axeViolations() {
      await page.evaluate(axeCore.source);
      const violations = await page.evaluate(async () => (await window.axe.run()).violations);
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    },
  };
}
