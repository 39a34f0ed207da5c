// Settings > Memory.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { goTo, goToSettings } from "./app.steps.mjs";
import { expectFocus, expectInvalid, form } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";
import { BOOKING, CITY, KEPT, openMemoryLab, text, WINDOW_FOR_TWO } from "./memory.support.mjs";

const WHERE = form({ city: CITY }, [], "Where to?");

async function openMemory(options) {
  const app = await openMemoryLab({ servers: { lab: scripted(), shop: scripted() }, ...options });
  await goToSettings(app.page, "Memory");
  const section = app.page.getByRole("region", { name: "Memory", exact: true });
  await section.getByText("Nothing is remembered").waitFor();
  const values = () => section.locator(".memory-value").allTextContents();
  return {
    ...app,
    section,
    values,
    press: (name) => section.getByRole("button", { name, exact: true }).click(),
    confirm: (name) => app.page.getByRole("alertdialog").getByRole("button", { name, exact: true }).click(),
    expectListed: (expected) => expect.poll(async () => (await values()).sort()).toEqual(expected),
  };
}

test.for(["light", "dark"])("answers are listed as they come, searched and filtered, in %s", async (colorScheme) => {
  const app = await openMemory({ colorScheme });
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
  await app.teach(WHERE, [text("Rome")], { server: "shop", standing: "untilQuit" });
  const all = ["City: Kyoto", "City: Rome", "Seat: Window", "Travellers: 2"];
  await app.expectListed(all);
  const rows = app.section.getByRole("listitem");
  expect(await rows.first().textContent()).toMatch(/^Where to\?City: RomeStanding answer +shop · ask · Until you quit/);
  expect(await rows.filter({ hasText: "Kyoto" }).textContent()).toContain("lab · ask · Permanent");
  expect(await app.axeViolations()).toEqual([]);

  await app.section.getByRole("textbox", { name: "Search memory" }).fill("CITY");
  await app.expectListed(["City: Kyoto", "City: Rome"]);
  await app.section.getByRole("combobox", { name: "Answers to" }).selectOption("lab");
  await app.expectListed(["City: Kyoto"]);
  await app.section.getByRole("textbox", { name: "Search memory" }).fill("Rome");
  await app.section.getByText("No answer matches").waitFor();
  await app.press("Show all answers");
  await app.expectListed(all);
});

test("a long list comes a page at a time, and an export holds all that matches", async () => {
  const app = await openMemory();
  const names = Array.from({ length: 70 }, (_, at) => `stop_${at}`);
  await app.teach(form(Object.fromEntries(names.map((name) => [name, CITY]))), names.map(text), KEPT);
  await app.teach(WHERE, [text("Rome")], KEPT);
  await app.section.getByText("10 of 71 answers").waitFor();
  await app.press("Show more answers");
  await expect.poll(app.values).toHaveLength(60);

  await app.section.getByRole("textbox", { name: "Search memory" }).fill("stop_");
  await app.section.getByText("10 of 70 answers").waitFor();
  const exportTo = async (path) => {
    writeFileSync(join(app.home, "chosen.json"), JSON.stringify([path]));
    await app.press("Export these");
  };
  await exportTo(join(app.configPath, "memory.json"));
  expect(await app.section.getByRole("alert").textContent()).toContain("memory.json");
  const path = join(app.home, "exported.json");
  await exportTo(path);
  await app.section.getByText(`Exported to ${path}`).waitFor();
  const { answers } = JSON.parse(readFileSync(path, "utf8"));
  expect(answers.map(({ value }) => value).sort()).toEqual(names.sort());
});

test("an edit is checked like any form, and fills the next question", async () => {
  const app = await openMemory();
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
  await app.press("Edit Travellers: 2");
  const travellers = app.section.getByRole("textbox", { name: "Travellers" });
  await expectFocus(travellers);
  await travellers.fill("0");
  await app.press("Save");
  await expectInvalid(travellers);
  expect(await app.axeViolations()).toEqual([]);
  await travellers.fill("3");
  await app.page.keyboard.press("Enter");
  await app.expectListed(["City: Kyoto", "Seat: Window", "Travellers: 3"]);
  await expectFocus(app.section.getByRole("list", { name: "Remembered answers" }).locator(".."));

  await app.press("Edit Seat: Window");
  await app.section.getByRole("radio", { name: "Aisle" }).check();
  await app.page.keyboard.press("Escape");
  await expectFocus(app.section.getByRole("button", { name: "Edit Seat: Window" }));
  await app.ask(BOOKING);
  expect((await app.answerBy("Enter")).content).toEqual({ seat: "w", travellers: 3, city: "Kyoto" });
});

test("one answer is forgotten at once, and a server's or all after a confirmation", async () => {
  const app = await openMemory();
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
  await app.teach(WHERE, [text("Rome")], { server: "shop", ...KEPT });
  await app.section.getByRole("button", { name: "Forget Seat: Window" }).dblclick({ delay: 100 });
  await app.expectListed(["City: Kyoto", "City: Rome", "Travellers: 2"]);

  await app.press("Forget everything");
  expect(await app.page.getByRole("alertdialog").textContent()).toContain("3 answers");
  await app.confirm("Cancel");
  await app.press("Forget all answers to lab");
  expect(await app.page.getByRole("alertdialog").textContent()).toContain("2 answers");
  await app.confirm("Forget");
  await app.expectListed(["City: Rome"]);
  await app.press("Forget everything");
  await app.confirm("Forget");
  await app.section.getByText("Nothing is remembered").waitFor();
  expect(await app.remembered()).toEqual([]);
  expect(await app.axeViolations()).toEqual([]);
});

test("a server's switch turns its memory off and on, and loses nothing", async () => {
  const app = await openMemory();
  await app.teach(WHERE, [text("Rome")], KEPT);
  const toggle = app.section.getByRole("switch", { name: "Memory for lab" });
  for (const [on, filled] of [
    [false, ""],
    [true, "Rome"],
  ]) {
    await toggle.click();
    await expect.poll(() => toggle.isChecked()).toBe(on);
    expect(JSON.parse(readFileSync(app.configPath, "utf8")).mcpServers.lab.memory).toBe(on && undefined);
    await app.ask(WHERE);
    expect(await app.textbox("City").inputValue()).toBe(filled);
    await app.answerBy("Escape");
  }
});

test("what was answered without Remember is counted, never listed, and can be forgotten", async () => {
  const app = await openMemory();
  await app.teach(WHERE, [text("Rome")]);
  await app.section.getByText("1 more suggested until you quit").waitFor();
  expect(await app.section.innerHTML()).not.toContain("Rome");
  await app.press("Forget everything");
  await app.confirm("Forget");
  await app.section.getByText("more suggested").waitFor({ state: "detached" });
});

test.for(["light", "dark"])(
  "a new command sets answers aside, and offers to carry them over, in %s",
  async (colorScheme) => {
    const app = await openMemory({ colorScheme });
    await app.teach(WHERE, [text("Rome")], KEPT);
    const notice = app.page.getByRole("status", { name: "Answers set aside" });
    const switchToVersion = (number) =>
      writeFileSync(app.configPath, JSON.stringify({ mcpServers: { lab: scripted("--page-size", `10${number}`) } }));

    await goTo(app.page, "Tools");
    switchToVersion(2);
    await notice.getByText("set aside 1 answer").waitFor();
    expect(await app.axeViolations()).toEqual([]);
    await notice.getByRole("button", { name: "Carry over 1 answer to lab" }).click();
    await notice.waitFor({ state: "detached" });

    switchToVersion(3);
    await notice.getByRole("button", { name: "Dismiss" }).click();
    await notice.waitFor({ state: "detached" });
    await goTo(app.page, "Settings");
    const list = app.section.getByRole("list", { name: "Set aside" });
    await list.waitFor();
    expect(await app.axeViolations()).toEqual([]);
    await app.press("Carry over 1 answer to lab");
    await list.waitFor({ state: "detached" });
    await app.ask(WHERE);
    expect((await app.answerBy("Enter")).content).toEqual({ city: "Rome" });
  },
);
