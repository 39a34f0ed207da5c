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
import { fileURLToPath } from "node:url";
import axeCore from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const DIST = process.env.MIDCALL_UI_DIST ?? join(ROOT, "ui/dist");
const EXE = process.platform === "win32" ? ".exe" : "";
const BRIDGE = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug", `midcall-bridge${EXE}`);
const ORIGIN = "http://midcall.localhost";
const PACK_ORIGIN = "http://midcall-pack.localhost";
const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

/** The `mcp.json` entry of a Node server in tests/servers. */
export function nodeServer(file, ...flags) {
  return { command: process.execPath, args: [join(ROOT, "tests/servers", file), ...flags] };
}

export const scripted = (...flags) => nodeServer("scripted.mjs", ...flags);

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

function startBridge(env) {
  const child = spawn(BRIDGE, { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const handlers = [];
  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    handlers[message.id](message);
  });
  const send = (line, handler) => {
    if (child.stdin.writable) child.stdin.write(`${JSON.stringify({ id: handlers.push(handler) - 1, ...line })}\n`);
  };
  return {
    ask: (request) => new Promise((resolve) => send({ request }, resolve)),
    panelPage: (page) => new Promise((resolve) => send({ page }, ({ reply }) => resolve(reply))),
    subscribe: (onEvents) => send({}, ({ events }) => onEvents(events)),
    async stop() {
      child.stdin.end();
      const [status] = await exited;
      return status;
    },
  };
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
  for (const built of [BRIDGE, join(DIST, "index.html")]) {
    if (!existsSync(built)) throw new Error(`${built} is missing. \`cargo xtask test\` builds it.`);
  }
  const home = mkdtempSync(join(tmpdir(), "midcall-ui-"));
  const [configPath, linksPath, BROWSER] = ["mcp.json", "links.txt", "browser.sh"].map((name) => join(home, name));
  if (config !== undefined) writeFileSync(configPath, config);
  writeFileSync(linksPath, "");
  writeFileSync(BROWSER, `#!/bin/sh\nprintf '%s\\n' "$1" >> '${linksPath}'\n`, { mode: 0o755 });

  // A bus that does not exist keeps the host away from the person's own keyring.
  const DBUS_SESSION_BUS_ADDRESS = `unix:path=${join(home, "no-bus")}`;
  // Nor does it see the settings of the person's other apps.
  const folders = { HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: join(home, ".config"), APPDATA: home };
  const bridge = startBridge({ ...folders, MIDCALL_HOME: home, BROWSER, DBUS_SESSION_BUS_ADDRESS, ...env });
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

  const listed = new Set();
  bridge.subscribe((events) => {
    for (const catalog of events.flatMap((event) => event.catalogs ?? event.catalog ?? [])) {
      if (catalog.items.length > 0) listed.add(catalog.server);
    }
  });

  /** Asks the host directly. Resolves to the reply's value, or rejects with the host's error. */
  async function rpc(request) {
    const { reply, error } = await bridge.ask(request);
    if (error) throw Object.assign(new Error(error.message ?? error), { hostError: error });
    return reply.value;
  }

  return {
    page,
    home,
    configPath,
    /** What would fail the test at its end. A test that expects some takes them out. */
    problems,
    rpc,
    /** The host's whole state at this moment. */
    snapshot: () => new Promise((resolve) => bridge.subscribe(([first]) => resolve(first))),
    /** The URLs that the host has handed to the system browser. */
    openedLinks: () => readFileSync(linksPath, "utf8").split("\n").filter(Boolean),

    /** Starts a tool behind the UI's back, once its server has listed it, and returns the call's id. */
    async startTool(server, name, args = {}) {
      await expect.poll(() => listed.has(server), { message: `${server} lists its tools` }).toBe(true);
      const target = { server, kind: "tool", name };
      const { form } = await rpc({ type: "openArguments", target });
      const draft = Object.entries(args).map(([key, value]) => [
        form.fields.findIndex((field) => field.name === key),
        asInput(value),
      ]);
      return rpc({ type: "startCall", target, draft });
    },

    /** What axe finds wrong with the page, a line for each element. */
    async axeViolations() {
      await page.evaluate(axeCore.source);
      const violations = await page.evaluate(async () => (await window.axe.run()).violations);
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    },
  };
}

function asInput(value) {
  if (typeof value === "number") return { type: "number", text: String(value), decimal: "." };
  if (typeof value === "boolean") return { type: "boolean", value };
  return { type: "text", text: typeof value === "string" ? value : JSON.stringify(value) };
}
