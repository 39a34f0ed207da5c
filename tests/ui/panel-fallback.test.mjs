import { expect, test } from "vitest";
import { packFolder, probing, puppetWith, READING } from "../packs/support.mjs";
import { asked } from "./dialog.support.mjs";
import { ADA, inPanel, openWithPack, panelOf, SCHEMALESS, WITH_SCHEMA } from "./panel.support.mjs";

async function expectFallback(app, note) {
  await app.dialog.getByText(note).waitFor();
  expect(await app.dialog.locator("iframe").count()).toBe(0);
  await app.textbox("Name").fill("Ada");
  expect(await app.submit()).toEqual(ADA.content);
}

test("with a missing pack, the standard form says so", async () => {
  const app = await asked(WITH_SCHEMA);
  expect(await app.axeViolations()).toEqual([]);
  await expectFallback(app, "needs the pack “puppet”, which is not installed");
});

test("with no schema, the missing pack is named, and installing it brings the panel", async () => {
  const app = await asked(SCHEMALESS);
  await app.dialog.getByText(/needs the pack “puppet”.*You can decline/).waitFor();
  await app.rpc({ type: "installPack", path: packFolder("puppet"), replace: false });
  await app.button("Allow").click();
  await (await panelOf(app)).evaluate((result) => reply(result), ADA);
  expect(await app.answerTo(app.call)).toEqual(ADA);
});

test("a silent panel falls back, and its update is tried at once", async () => {
  const app = await openWithPack({ path: puppetWith({ html: "<p>Not a word" }) });
  await app.start(WITH_SCHEMA);
  await app.dialog.getByText("It did not start within 5 seconds.").waitFor();
  await app.textbox("Name").waitFor();
  await app.rpc({ type: "installPack", path: packFolder("puppet"), replace: true });
  await panelOf(app);
});

test.each([
  ["an error reply", () => send({ id: 1, error: { code: 1, message: "Out of seats." } }), "Out of seats."],
  ["a result with no action", () => reply({ content: {} }), "has no action"],
  ["a result that is no object", () => reply("accept"), "has no action"],
  ["content that JSON would change", () => reply({ action: "accept", content: { name: new Map() } }), "not JSON"],
  ["a reload", () => location.reload(), "tried to leave its page"],
  ["a navigation", () => location.assign("about:blank"), "tried to leave its page"],
  ["a new document", () => document.open(), "tried to leave its page"],
])("%s breaks the panel", async (_, act, note) => {
  const app = await inPanel(WITH_SCHEMA);
  await app.panel.evaluate(`setTimeout(${act})`);
  await expectFallback(app, note);
  app.problems.length = 0;
});

test("a panel that loops on invalid answers is stopped", async () => {
  const app = await openWithPack();
  const answer = { action: "accept", content: { name: 1 } };
  app.call = await app.start({ ...WITH_SCHEMA, _meta: { ...WITH_SCHEMA._meta, answer } });
  await expectFallback(app, "It gave 20 invalid answers.");
});

test("a broken panel can be tried again", async () => {
  const app = await inPanel(SCHEMALESS);
  await app.reply(null);
  await app.button("Try again").click();
  await (await panelOf(app)).evaluate(() => reply({ action: "cancel" }));
  expect(await app.answerTo(app.call)).toEqual({ action: "cancel" });
});

test("a conflict is named, and falls back", async () => {
  const app = await inPanel(WITH_SCHEMA);
  await app.rpc({ type: "installPack", path: puppetWith({ id: "rival", name: "Rival" }), replace: false });
  await expectFallback(app, 'Puppet (puppet) and Rival (rival) each claim "puppet:ask"');
});

test("in Chromium's engine too, a panel has no parent, storage or WebRTC", async () => {
  const app = await openWithPack({ path: packFolder("probe") });
  const call = await app.start(probing({ ...READING, webrtc: 0 }));
  expect((await app.answerTo(call)).content).toEqual({ worked: [] });
  expect(await app.page.evaluate(() => typeof RTCPeerConnection)).toBe("function");
});
