// What a panel holds outlasts Later, a switch of questions and a reload, and a panel off the screen can do nothing.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { puppetWith } from "../packs/support.mjs";
import { form } from "./dialog.support.mjs";
import { ADA, inPanel, panelOf, SCHEMALESS, WITH_SCHEMA } from "./panel.support.mjs";
import { built } from "./sdk.support.mjs";

const NOTES = `import { useState } from "react"; import { useElicit, useKeptState } from "@midcall/sdk";
  useElicit("puppet:ask", ({ accept, keep }) => {
    const [plain, setPlain] = useState("");
    const [name, setName] = useKeptState("name", "");
    window.keep = keep;
    return <form onSubmit={() => accept({ name })}>
      <input aria-label="Plain" value={plain} onChange={(event) => setPlain(event.target.value)} />
      <input aria-label="Kept" value={name} onChange={(event) => setName(event.target.value)} />
      <button>Send</button>
    </form>;
  });`;

const inNotes = async () => inPanel(WITH_SCHEMA, { path: puppetWith({ html: await built(NOTES) }) });
const valuesIn = (panel) => panel.getByRole("textbox").evaluateAll((fields) => fields.map(({ value }) => value));

async function shown(app, index) {
  await app.dialog.getByRole("option").nth(index).click();
  return panelOf(app);
}

async function putOff(app) {
  await app.button("Later").click();
  await app.dialog.waitFor({ state: "detached" });
}

async function bringBack(app) {
  await app.page.keyboard.press("ControlOrMeta+1");
  await app.page.getByRole("button", { name: /Who are you/ }).click();
  return panelOf(app);
}

test("ordinary state outlasts Later and other questions, and no other question sees it", async () => {
  const app = await inNotes();
  await app.panel.getByLabel("Plain").fill("first");
  await app.panel.getByLabel("Kept").fill("Ada");
  await putOff(app);
  expect(await valuesIn(await bringBack(app))).toEqual(["first", "Ada"]);

  await app.start(WITH_SCHEMA);
  await app.start(form({ city: { type: "string", title: "City" } }));
  const second = await shown(app, 1);
  expect(await valuesIn(second)).toEqual(["", ""]);
  await second.getByLabel("Plain").fill("second");
  await app.dialog.getByRole("option").nth(2).click();
  await app.textbox("City").waitFor();
  expect(await app.axeViolations()).toEqual([]);
  expect(await valuesIn(await shown(app, 1))).toEqual(["second", ""]);
  expect(await valuesIn(await shown(app, 0))).toEqual(["first", "Ada"]);

  await app.panel.getByRole("button").click();
  expect(await app.answerTo(app.call)).toEqual(ADA);
  await expect.poll(() => app.panel.isDetached()).toBe(true);
});

test("kept state outlasts a reload and the standard form, and ends with its question without reaching the disk", async () => {
  const app = await inNotes();
  await app.panel.getByLabel("Kept").fill("Zanzibar");
  await app.button("Use the standard form").click();
  await app.button("Use the panel").click();
  expect(await valuesIn(await panelOf(app))).toEqual(["", "Zanzibar"]);
  await app.page.reload();
  expect(await valuesIn(await panelOf(app))).toEqual(["", "Zanzibar"]);

  await app.button("Decline").click();
  await app.answerTo(app.call);
  await app.start(WITH_SCHEMA);
  expect(await valuesIn(await panelOf(app))).toEqual(["", ""]);
  const files = () => readdirSync(app.home, { recursive: true }).map((name) => join(app.home, name));
  const holding = (text) => files().filter((file) => statSync(file).isFile() && readFileSync(file).includes(text));
  // The call has been recorded.
  await expect.poll(() => holding("declined")).not.toEqual([]);
  expect(holding("Zanzibar")).toEqual([]);
});

test.each([
  ["a Set", () => keep({ seen: new Set() }), '"seen" cannot be kept'],
  ["over 1 MiB", () => keep({ long: "x".repeat(1024 * 1024) }), "it is over 1 MiB"],
])("state with %s is refused, and an older one does not come back in its place", async (_, keepTooMuch, complaint) => {
  const app = await inNotes();
  await app.panel.getByLabel("Kept").fill("Ada");
  await app.panel.evaluate(keepTooMuch);
  await app.dialog.getByText(complaint).waitFor();
  await app.page.reload();
  expect(await valuesIn(await panelOf(app))).toEqual(["", ""]);
});

test("a panel that is put off can neither answer nor put anything in front of the person", async () => {
  const app = await inPanel(SCHEMALESS);
  const link = app.request("ui/open-link", { url: "https://calendar.example/" });
  await app.button("Open in browser").waitFor();
  await putOff(app);
  expect(await link).toEqual({ isError: true });
  await app.reply({ action: "decline" });
  expect(await app.request("ui/open-link", { url: "https://calendar.example/" })).toEqual({ isError: true });
  expect(await app.request("midcall/pick-file", {})).toMatchObject({ message: "The panel is not on screen." });
  expect(await app.waiting()).toHaveLength(1);

  await bringBack(app);
  await expect.poll(() => app.panel.evaluate(() => asked().length)).toBe(2);
  await app.reply(ADA);
  expect(await app.answerTo(app.call)).toEqual(ADA);
});

test("only eight panels run, and the one that was seen longest ago starts again", async () => {
  const app = await inPanel(SCHEMALESS);
  await app.start(SCHEMALESS, { tool: "ask_many", count: 8 });
  for (let index = 1; index <= 8; index++) await app.dialog.getByRole("option").nth(index).click();
  await expect.poll(() => [app.page.frames().length - 1, app.panel.isDetached()]).toEqual([8, true]);
  await (await shown(app, 0)).evaluate((result) => reply(result), ADA);
  expect(await app.answerTo(app.call)).toEqual(ADA);
});
