import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectFocus, isInView, stopClock } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";
import { ADA, inPanel, openWithPack, panelOf, SCHEMALESS, WITH_SCHEMA } from "./panel.support.mjs";

const frameHeight = async ({ dialog }) => (await dialog.locator("iframe").boundingBox()).height;

test.each(["2025", "2026"])("an invalid answer is asked for again with its errors, in the %s era", async (era) => {
  const app = await inPanel(WITH_SCHEMA, { servers: { lab: scripted("--era", era) }, locale: "de-DE" });
  expect(await app.dialog.locator("iframe").getAttribute("sandbox")).toBe("allow-scripts");
  expect(await app.dialog.getByRole("button").allTextContents()).toEqual([
    "Use the standard form",
    "Later",
    "Cancel",
    "Decline",
  ]);
  expect(await app.dialog.textContent()).toMatch(/lab asks.*Who are you\?.*Panel from Puppet/);
  expect(await app.axeViolations()).toEqual([]);
  expect(await app.panel.evaluate(() => greeting)).toMatchObject({
    hostInfo: { name: "Midcall" },
    hostContext: {
      theme: "light",
      locale: "de-DE",
      styles: { variables: { "--accent": "#0f766e", "--radius": "8px" } },
    },
  });

  await app.reply({ action: "accept", content: {} });
  await app.dialog.getByText("The answer was not sent. name:").waitFor();
  const meta = { handlerType: "puppet:ask", "midcall/server": "lab" };
  await expect
    .poll(() => app.panel.evaluate(() => asked().map(({ params }) => params._meta)))
    .toEqual([meta, { ...meta, "midcall/errors": [{ field: "name", message: expect.any(String) }] }]);
  await app.reply(ADA);
  expect(await app.answerTo(app.call)).toEqual(ADA);
});

test("the panel follows the theme, and the dialog follows the panel's height with its buttons in view", async () => {
  const app = await inPanel(WITH_SCHEMA);
  await app.page.emulateMedia({ colorScheme: "dark" });
  await expect
    .poll(() => app.panel.evaluate(() => heard.at(-1).params))
    .toMatchObject({ theme: "dark", styles: { variables: { "--accent": "#3cc2b2" } } });

  const resize = (height) =>
    app.panel.evaluate((height) => send({ method: "ui/notifications/size-changed", params: { height } }), height);
  expect(await frameHeight(app)).toBe(320);
  await resize(120);
  await expect.poll(() => frameHeight(app)).toBe(120);
  await resize(1e9);
  await expect.poll(() => frameHeight(app)).toBeGreaterThan(320);
  for (const viewport of [
    { width: 1100, height: 720 },
    { width: 720, height: 520 },
  ]) {
    await app.page.setViewportSize(viewport);
    for (const name of ["Use the standard form", "Later", "Decline"])
      expect(await isInView(app.button(name))).toBe(true);
  }
});

test("an answer inside the guard is dropped and asked for again", async () => {
  const app = await openWithPack();
  await app.page.evaluate(() => {
    window.replies = [];
    addEventListener("message", ({ data }) => data.result && replies.push(performance.now()));
  });
  await stopClock(app.page);
  const call = await app.start({ ...WITH_SCHEMA, _meta: { ...WITH_SCHEMA._meta, answer: ADA } });
  await expect.poll(() => app.page.evaluate(() => replies)).toHaveLength(1);
  await app.page.clock.resume();
  expect(await app.answerTo(call)).toEqual(ADA);
  expect(await app.page.evaluate(() => replies)).toHaveLength(2);
});

test("only the frame's reply to the open request counts", async () => {
  const app = await inPanel(WITH_SCHEMA);
  const decline = { jsonrpc: "2.0", id: 1, result: { action: "decline" } };
  await app.page.evaluate((message) => postMessage(message), decline);
  await app.panel.evaluate((message) => send({ ...message, id: 2 }), decline);
  expect(await app.request("rpc", { type: "declineAll", server: "lab" })).toMatchObject({ code: -32601 });
  await app.reply(ADA);
  expect(await app.answerTo(app.call)).toEqual(ADA);
});

test("another server is asked about once, before any panel loads", async () => {
  const app = await openWithPack({ allowed: false });
  const call = await app.start(WITH_SCHEMA);
  await app.dialog.getByText("Let the pack Puppet show the questions of lab?").waitFor();
  expect(app.page.frames()).toHaveLength(1);
  expect(await app.axeViolations()).toEqual([]);
  await app.button("Allow").click();
  await (await panelOf(app)).evaluate(() => reply({ action: "decline" }));
  expect(await app.answerTo(call)).toEqual({ action: "decline" });
  await app.start(SCHEMALESS);
  await panelOf(app);
});

test("the standard form keeps its draft across a visit to the panel and a reload", async () => {
  const app = await inPanel(WITH_SCHEMA);
  await app.button("Use the standard form").click();
  await app.textbox("Name").fill("Ada");
  await app.button("Use the panel").click();
  await app.button("Use the standard form").click();
  await app.textbox("Name").waitFor();
  await app.page.reload();
  expect(await app.submit()).toEqual(ADA.content);
});

test("a link opens only after Midcall's own consent", async () => {
  const app = await inPanel(SCHEMALESS);
  const url = "https://login.calendar.example/connect";
  expect(await app.request("ui/open-link", { url: "file:///notes.txt" })).toEqual({ isError: true });

  const refused = app.request("ui/open-link", { url });
  await expectFocus(app.dialog.getByRole("region", { name: "Open a page" }));
  expect(await app.request("ui/open-link", { url: "https://swapped.example/" })).toEqual({ isError: true });
  await app.page.keyboard.press("Escape");
  expect(await refused).toEqual({ isError: true });
  expect(app.openedLinks()).toEqual([]);

  const opened = app.request("ui/open-link", { url });
  await app.dialog.getByText(url).waitFor();
  expect(await app.axeViolations()).toEqual([]);
  await app.button("Open in browser").click();
  expect(await opened).toEqual({});
  await expect.poll(app.openedLinks).toEqual([url]);
});

test("a panel gets the chosen paths, and falls back when it keeps asking", async () => {
  const app = await inPanel(WITH_SCHEMA);
  const choose = (paths) => writeFileSync(join(app.home, "chosen.json"), JSON.stringify(paths));
  const picked = app.request("midcall/pick-file", { multiple: true, filters: [{ name: "Text", extensions: ["txt"] }] });
  await expect.poll(() => existsSync(join(app.home, "file-dialog.json"))).toBe(true);
  expect(await app.request("midcall/pick-file", {})).toMatchObject({
    message: expect.stringContaining("already open"),
  });
  choose(["/a.txt", "/b.txt"]);
  expect(await picked).toEqual({ paths: ["/a.txt", "/b.txt"] });
  expect(JSON.parse(readFileSync(join(app.home, "file-dialog.json"), "utf8"))).toEqual({
    title: "Puppet: Choose a file",
    multiple: true,
    directory: false,
    filters: [{ name: "Text", extensions: ["txt"] }],
  });

  for (let count = 0; count < 5; count++) {
    choose([]);
    expect(await app.request("midcall/pick-file", {})).toEqual({ paths: [] });
  }
  await app.panel.evaluate(() => void call("midcall/pick-file", {}));
  await app.dialog.getByText("It kept asking for a link or a file.").waitFor();
});

test("Escape leaves a panel that swallows every key", async () => {
  const app = await inPanel(WITH_SCHEMA);
  await app.panel.evaluate(() => {
    const swallow = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    addEventListener("keydown", swallow, true);
  });
  await expectFocus(app.dialog.locator("iframe"));
  await app.page.keyboard.press("Escape");
  await expectFocus(app.dialog.locator(".panel-bar"));
  await app.page.keyboard.press("Tab");
  await expectFocus(app.button("Use the standard form"));
  await app.page.keyboard.press("Escape");
  await app.dialog.waitFor({ state: "detached" });
  expect(await app.waiting()).toHaveLength(1);
});

test("a panel that takes the focus back falls back", async () => {
  const app = await inPanel(WITH_SCHEMA);
  await expectFocus(app.dialog.locator("iframe"));
  await stopClock(app.page);
  await app.page.keyboard.press("Escape");
  await expectFocus(app.dialog.locator(".panel-bar"));
  await app.panel.evaluate(() => document.querySelector("button").focus());
  await expectFocus(app.dialog.locator("iframe"));
  await app.page.keyboard.press("Escape");
  await app.dialog.getByText("It kept the keyboard to itself.").waitFor();
});
