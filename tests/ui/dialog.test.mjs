import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { asked, expectFocus, form, isInView, openLab } from "./dialog.support.mjs";
import { scripted, scriptedOverHttp } from "./harness.mjs";

const NOTE = form({ note: { type: "string", title: "Note" } });
const BUTTONS = ["Later", "Cancel", "Decline", "Submit"];

test.each(["light", "dark"])("the trip form is answered by keyboard alone, in %s", async (colorScheme) => {
  const app = await openLab({ servers: {}, colorScheme });
  const { server } = await app.rpc({ type: "addDemo" });
  const call = await app.startTool(server, "plan_trip", { destination: "Japan" });
  await app.page.getByRole("dialog", { name: "demo asks while running Plan a trip" }).waitFor();
  await app.ready();
  expect(await app.axeViolations()).toEqual([]);

  const press = async (...keys) => {
    for (const key of keys) await app.page.keyboard.press(key);
  };
  await press("Enter");
  await app.dialog.locator("[role=radiogroup][aria-invalid]").waitFor();
  expect(await app.axeViolations()).toEqual([]);
  await press("ArrowRight", "Tab", ..."04022027", "Tab", "Tab", ..."04092027", "Tab", "Tab", "Space", "Tab", "Space");
  await expect.poll(() => app.dialog.locator("[aria-invalid]").count()).toBe(0);
  expect(await app.axeViolations()).toEqual([]);
  const top = async (name) => (await app.segment(`${name}, day`).boundingBox()).y;
  expect(await top("End date")).toBe(await top("Start date"));
  await press("Enter");
  const [{ text }] = (await app.resultOf(call)).blocks;
  expect(text).toMatch(/Kyoto, Japan\s+2 April 2027 to 9 April 2027.*Food.*Culture/s);
});

test("Decline, Cancel and Escape on an untouched form each reach the server", async () => {
  const app = await openLab();
  const ways = [
    ["decline", () => app.button("Decline").click()],
    ["cancel", () => app.button("Cancel").click()],
    ["cancel", () => app.page.keyboard.press("Escape")],
  ];
  for (const [action, act] of ways) {
    const call = await app.start(NOTE);
    await app.ready();
    await act();
    expect(await app.answerTo(call)).toEqual({ action });
    await app.dialog.waitFor({ state: "detached" });
  }
});

test("Alt+Y goes by the key's place in a layout that has no Y", async () => {
  const app = await asked(form({ sure: { type: "boolean" } }, ["sure"]));
  await app.dialog.dispatchEvent("keydown", { key: "н", code: "KeyY", altKey: true });
  expect(await app.answerTo(1)).toEqual({ action: "accept", content: { sure: true } });
});

test("one required boolean gets Yes and No, and no fields a plain confirmation", async () => {
  const app = await openLab();
  const sure = form({ sure: { type: "boolean", title: "Delete them?" } }, ["sure"]);
  for (const [request, name, content] of [
    [sure, "Yes", { sure: true }],
    [sure, "No", { sure: false }],
    [form({}), "Submit", {}],
  ]) {
    const call = await app.start(request);
    await app.ready();
    expect(await app.dialog.locator("input").count()).toBe(0);
    expect(await app.axeViolations()).toEqual([]);
    await app.button(name).click();
    expect(await app.answerTo(call)).toEqual({ action: "accept", content });
    await app.dialog.waitFor({ state: "detached" });
  }
});

test("Escape on an edited form and Later only hide it", async () => {
  const app = await asked(NOTE);
  await app.page.keyboard.type("half");
  for (const hide of [() => app.page.keyboard.press("Escape"), () => app.button("Later").click()]) {
    await hide();
    await app.dialog.waitFor({ state: "detached" });
    await app.page.keyboard.press("ControlOrMeta+1");
    await app.page.getByRole("button", { name: "Answer: A few details" }).click();
    await expectFocus(app.textbox("Note"));
  }
  expect(await app.submit()).toEqual({ note: "half" });
  await app.page.getByRole("list", { name: "Earlier" }).getByText("Answered").waitFor();
  expect(await app.axeViolations()).toEqual([]);
});

test("a reload keeps the queue, the draft and the connection", async () => {
  const app = await asked(NOTE);
  const second = await app.start(form({}, [], "Second"));
  await app.page.keyboard.type("typed before");
  await expect.poll(async () => (await app.waiting())[0].body.draft[0][1].text).toBe("typed before");
  await app.page.reload();
  await app.dialog.getByText("2 waiting").waitFor();
  expect(await app.submit()).toEqual({ note: "typed before" });
  await app.button("Decline").click();
  expect(await app.answerTo(second)).toEqual({ action: "decline" });
});

test.each([
  ["cancels it", /timed out/i, "cancelOn"],
  ["exits", /exited/i, "exitOn"],
  ["has its call stopped", /stopped/i, undefined],
])("when the server %s, the form closes, says why and sends nothing", async (_, reason, fault) => {
  const folder = mkdtempSync(join(tmpdir(), "midcall-frames-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const frames = join(folder, "frames");
  const app = await openLab({ servers: { lab: scripted("--era", "2025", "--log", frames) } });
  const cue = join(folder, "cue");
  const call = await app.start(NOTE, fault && { [fault]: cue });
  await app.textbox("Note").fill("too late");
  if (fault) writeFileSync(cue, "");
  else await app.rpc({ type: "stopCall", id: call });
  await app.page.getByRole("status").filter({ hasText: "no longer waiting" }).getByText(reason).waitFor();
  expect(await app.dialog.count()).toBe(0);
  await app.page.keyboard.press("Control+Enter");
  await app.page.keyboard.press("ControlOrMeta+1");
  await app.page.getByRole("list", { name: "Earlier" }).getByText(reason).waitFor();
  expect((await app.snapshot()).ended.map(({ outcome }) => outcome.type)).toEqual(["withdrawn"]);
  expect(readFileSync(frames, "utf8")).toContain("tools/call");
  expect(readFileSync(frames, "utf8")).not.toContain("too late");
});

test("a withdrawn question's draft comes back when the server asks again", async () => {
  const app = await openLab({ servers: { lab: scripted("--era", "2025") } });
  const cancelOn = join(app.home, "cue");
  const call = await app.start(NOTE, { cancelOn });
  await app.textbox("Note").fill("worth keeping");
  await expect.poll(async () => (await app.waiting())[0].body.draft).toHaveLength(1);
  writeFileSync(cancelOn, "");
  await app.dialog.waitFor({ state: "detached" });
  await app.resultOf(call);
  rmSync(cancelOn);
  await app.start(NOTE, { cancelOn });
  await app.dialog.getByText("This is what you typed earlier.").waitFor();
  expect(await app.textbox("Note").inputValue()).toBe("worth keeping");
});

test("a refused request is reported, also over an open dialog", async () => {
  const app = await asked(NOTE);
  await app.start({ mode: "telepathy", message: "Think of it" });
  await app.dialog
    .getByRole("alert")
    .getByText(/cannot be shown.*telepathy/s)
    .waitFor();
  await app.page.setViewportSize({ width: 720, height: 520 });
  expect(await isInView(app.dialog.getByRole("heading").getByText("lab"))).toBe(true);
  expect(await app.axeViolations()).toEqual([]);
  expect(await app.submit()).toEqual({});
});

test("an answer that did not arrive comes back with a notice", async () => {
  const app = await asked(NOTE, { servers: { lab: { url: await scriptedOverHttp("--fail-answers", "1") } } });
  await app.page.keyboard.type("precious\n");
  await app.dialog.getByRole("alert").getByText("may or may not have arrived").first().waitFor();
  expect(await app.textbox("Note").inputValue()).toBe("precious");
});

test("a 1 MB message is plain text, with the field and the buttons in view at every size", async () => {
  const line = '  <script>alert(1)</script> <img src="/x.png"> **bold** https://example.com/\n';
  const message = `${line.repeat(14_000)}The end`;
  const app = await asked({ ...NOTE, message });
  const shown = app.dialog.getByRole("region", { name: "The server's message" });
  await expect.poll(() => shown.evaluate((element, whole) => element.textContent === whole, message)).toBe(true);
  expect(await app.dialog.locator("script, img, a").count()).toBe(0);
  for (const [width, height] of [
    [1100, 720],
    [720, 520],
    [360, 260],
  ]) {
    await app.page.setViewportSize({ width, height });
    for (const name of BUTTONS) expect(await isInView(app.button(name)), `${name} at ${width}`).toBe(true);
    expect(await isInView(app.textbox("Note")), `Note at ${width}`).toBe(true);
  }
  expect(await app.submit()).toEqual({});
});

test("a question for a panel that is not installed can only be turned down", async () => {
  const app = await asked({ message: "Pick a seat", handlerType: "seats:pick" });
  await app.dialog.getByText("seats:pick").waitFor();
  expect(await app.dialog.getByRole("button").allTextContents()).toEqual([
    "Panel settings",
    "Later",
    "Cancel",
    "Decline",
  ]);
});
