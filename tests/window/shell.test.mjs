// What the shell gives the page, and what it withholds.
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { startApp, startDesktop } from "./harness/desktop.mjs";
import { DEMO, invoke, openTool, rpc, scripted } from "./harness/servers.mjs";

async function startWebsite() {
  const visits = [];
  const server = createServer((request, response) => {
    visits.push(request.url);
    response.setHeader("access-control-allow-origin", "*").end("outside");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { visits, url: `http://127.0.0.1:${server.address().port}/` };
}

test("edits are applied in the order sent, without waiting for each other", async () => {
  const app = await startApp({ servers: { scripted: scripted() } });
  const { target } = await openTool(app, "scripted", "environment");
  const drafts = await app.page.evaluate(async (target) => {
    const send = (request) => window.__TAURI_INTERNALS__.invoke("rpc", { request });
    const reads = Array.from({ length: 200 }, (_, count) => {
      send({ type: "edit", form: { type: "arguments", target }, field: 0, input: { type: "text", text: `${count}` } });
      return send({ type: "openArguments", target });
    });
    return (await Promise.all(reads)).map(({ value }) => value.draft[0]?.[1].text);
  }, target);
  expect(drafts).toEqual(Array.from({ length: 200 }, (_, count) => `${count}`));
});

test("a new subscription starts with a snapshot and ends the one before", async () => {
  const app = await startApp({ servers: { demo: { ...DEMO, enabled: false } } });
  await app.page.evaluate(async () => {
    const { invoke, transformCallback } = window.__TAURI_INTERNALS__;
    window.streams = [[], []];
    for (const stream of window.streams) {
      const id = transformCallback(({ message, end }) => stream.push(...(end ? [{ type: "end" }] : message)));
      await invoke("subscribe", { channel: `__CHANNEL__:${id}` });
    }
  });
  const types = (index) => app.page.evaluate((index) => window.streams[index].map(({ type }) => type), index);
  await expect.poll(() => types(0)).toContain("end");
  await rpc(app, { type: "enableServer", name: "demo", enabled: true });
  await expect.poll(() => types(1)).toContain("catalog");
  expect((await types(1))[0]).toBe("snapshot");
  expect(await types(0)).not.toContain("catalog");
});

test("the page has no commands but its own, and a bad request gets the host's kind of error", async () => {
  const { url } = await startWebsite();
  const app = await startApp();
  for (const command of ["plugin:shell|open", "plugin:shell|execute", "plugin:window|close"]) {
    expect((await invoke(app, command, { path: url })).refused).toMatch(/not allowed/);
  }
  const { refused } = await invoke(app, "rpc", { request: { type: "nonsense" } });
  expect(refused).toMatchObject({ code: "invalid", message: expect.stringContaining("nonsense") });
});

test("the page cannot load from a website, go to it, or open a window on it", async () => {
  const { url, visits } = await startWebsite();
  const app = await startApp();
  const address = await app.page.evaluate(() => location.href);
  await app.page.evaluate((url) => {
    window.blocked = [];
    addEventListener("securitypolicyviolation", (event) => window.blocked.push(event.effectiveDirective));
    fetch(url).catch(() => {});
    new Image().src = url;
    // From a real key press, so that it is not the pop-up blocker that refuses.
    const leave = () => {
      window.opened = Boolean(window.open(url));
      location.href = url;
    };
    addEventListener("keyup", leave, { once: true });
  }, url);
  await expect.poll(() => app.page.evaluate(() => window.blocked.sort())).toEqual(["connect-src", "img-src"]);
  await app.press("x");
  await expect.poll(() => app.page.evaluate(() => window.opened)).toBe(false);

  await app.reload();
  expect(await app.page.evaluate(() => location.href)).toBe(address);
  expect(visits).toEqual([]);
});

test("a link goes to the system's browser", async () => {
  const { url } = await startWebsite();
  const desktop = await startDesktop();
  desktop.write("bin/xdg-open", '#!/bin/sh\necho "$1" > "$HOME/opened"\n', { mode: 0o755 });
  const app = await desktop.launch({ env: { PATH: `${desktop.folder}/bin:${process.env.PATH}` } });
  await rpc(app, { type: "openLink", url });
  await expect.poll(() => desktop.run("cat", [`${desktop.home}/opened`])).toBe(url);
});

test("in dark mode the window is never white, on launch or on reload", async () => {
  const desktop = await startDesktop({ theme: "dark" });
  const seen = new Set();
  const watch = setInterval(() => seen.add(desktop.brightnessAt(1100, 750)), 2);
  onTestFinished(() => clearInterval(watch));
  const app = await desktop.launch();
  await app.reload();
  await expect.poll(() => desktop.brightnessAt(1100, 750), "the window covers the black desktop").toBeGreaterThan(0);
  expect([...seen].filter((brightness) => brightness > 100)).toEqual([]);
});

test("dark mode also holds with the renderer that the app chooses by itself", async () => {
  const app = await startApp({ theme: "dark", env: { WEBKIT_DISABLE_DMABUF_RENDERER: undefined } });
  expect(await app.page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches)).toBe(true);
});

test("the zoom keys work", async () => {
  const app = await startApp();
  const width = () => app.page.evaluate(() => innerWidth);
  await app.press("ctrl+equal");
  await expect.poll(width).toBeLessThan(1000);
  await app.press("ctrl+0");
  await expect.poll(width).toBe(1100);
});

test("the harness can provide an unlocked keyring", async () => {
  const desktop = await startDesktop({ keyring: true });
  const store = desktop.spawn("secret-tool", ["store", "--label=Test", "name", "test"]);
  store.child.stdin.end("a secret");
  expect(await store.ended()).toEqual({ code: 0, signal: null });
  expect(await desktop.run("secret-tool", ["lookup", "name", "test"])).toBe("a secret");
});
