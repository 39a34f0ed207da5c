// The person learns the truth about an answer, and each button acts on the call or question that it stands beside.
import { expect, test } from "vitest";
import { asked, form, openLab } from "./dialog.support.mjs";
import { scripted, scriptedOverHttp } from "./harness.mjs";

const NOTE = form({ note: { type: "string", title: "Note" } }, [], "Which account?");
const waitingIds = async (app) => (await app.waiting()).map(({ id }) => id);

async function failingOnce(status) {
  const url = await scriptedOverHttp("--fail-answers", "1", "--fail-with", status);
  const app = await asked(NOTE, { servers: { lab: { url } } });
  await app.textbox("Note").fill("DE89");
  await app.page.keyboard.press("Enter");
  return app;
}

test("an answer that was not sent comes back, and Enter sends it", async () => {
  const app = await failingOnce("429");
  await app.dialog.getByText("Your answer was not sent.").waitFor();
  await app.ready();
  await app.textbox("Note").press("Enter");
  expect(await app.answerTo(app.call)).toEqual({ action: "accept", content: { note: "DE89" } });
});

test("an answer that may have arrived is sent again only by its own button", async () => {
  const app = await failingOnce("504");
  await app.dialog.getByText("Your answer may or may not have arrived.").waitFor();
  await app.ready();
  expect(await app.axeViolations()).toEqual([]);
  for (const key of ["Enter", "Control+Enter"]) await app.textbox("Note").press(key);
  expect(await app.waiting()).toMatchObject([{ attempt: 2 }]);
  await app.button("Send again").click();
  expect(await app.answerTo(app.call)).toEqual({ action: "accept", content: { note: "DE89" } });
});

test.each([
  ["a checkbox", { weg: { type: "boolean" } }, ["weg"], "Yes", { weg: true }],
  ["a ticked optional checkbox", { weg: { type: "boolean", default: true } }, [], "Submit", { weg: true }],
  ["a choice in German", { weg: { enum: ["Ja", "Nein"], default: "Ja" } }, ["weg"], "Submit", { weg: "Ja" }],
  ["no field", {}, [], "Submit", {}],
])("no Enter gives a lone confirmation with %s", async (_, fields, required, button, content) => {
  const app = await asked(form(fields, required, "Tabelle löschen?"));
  for (const key of ["Control+Enter", "Enter"]) await app.page.keyboard.press(key);
  expect(await waitingIds(app)).toHaveLength(1);
  await app.button(button).click();
  expect(await app.answerTo(app.call)).toEqual({ action: "accept", content });
});

test("Decline all asks first, and Escape there keeps the drafts", async () => {
  const app = await openLab();
  const call = await app.start(NOTE, { tool: "ask_many", count: 2 });
  await app.ready();
  await app.textbox("Note").fill("half typed");
  await app.button("Decline all from lab").click();
  const confirmation = app.page.getByRole("alertdialog", { name: "Decline 2 questions from lab?" });
  await confirmation.waitFor();
  await app.page.keyboard.press("Escape");
  await confirmation.waitFor({ state: "detached" });
  expect([await app.textbox("Note").inputValue(), await waitingIds(app)]).toEqual(["half typed", [1, 2]]);

  await app.button("Decline all from lab").click();
  await confirmation.getByRole("button", { name: "Decline all" }).click();
  expect(await app.answerTo(call)).toEqual([{ action: "decline" }, { action: "decline" }]);
});

test("Remember, Permanently and Later outlast Later and a reload", async () => {
  const app = await asked(NOTE);
  await app.textbox("Note").fill("DE89");
  const remember = app.dialog.getByRole("checkbox", { name: /^Remember/ });
  const forGood = app.dialog.getByRole("radio", { name: "Permanently" });
  await remember.check();
  await app.dialog.getByRole("button", { name: /^Always/ }).click();
  await forGood.check();
  for (const reloads of [false, true]) {
    await app.button("Later").click();
    if (reloads) await app.page.reload();
    await app.page
      .getByRole("navigation")
      .getByRole("button", { name: /^Questions/ })
      .click();
    await app.page.getByRole("button", { name: "Answer: Which account?" }).click();
    expect([await remember.isChecked(), await forGood.isChecked()]).toEqual([true, true]);
  }
});

test("a question that may be either of two calls' lists them, and says when one is stopped", async () => {
  const app = await openLab({ servers: { lab: { ...scripted(), protocol: "2025-11-25" } } });
  const slow = await app.startTool("lab", "slow", { steps: 6000, stepMs: 10 });
  await expect.poll(async () => (await app.snapshot()).calls[0].state.progress).toBeTruthy();
  await app.start(NOTE);
  const calls = app.dialog.getByRole("list", { name: "Calls that may be asking" }).getByRole("listitem");
  await expect
    .poll(() => calls.allTextContents())
    .toEqual([expect.stringMatching(/^Call 1slow.*steps6000/), expect.stringMatching(/^Call 2ask/)]);
  expect(await app.dialog.getByRole("heading").first().textContent()).not.toContain("while running");

  expect(await app.page.getByText("May be asking", { exact: true }).count()).toBe(2);
  await app.rpc({ type: "stopCall", id: slow });
  await app.dialog.getByText("One has been stopped").waitFor();
  expect(await calls.first().textContent()).toContain("Stopped");
  expect(await app.axeViolations()).toEqual([]);
});

test("text typed for one call is only offered to another, and can be read under Questions", async () => {
  const app = await openLab();
  const rent = await app.start(NOTE, { completes: "rent" });
  await app.textbox("Note").fill("DE89");
  await expect.poll(async () => (await app.waiting())[0].body.draft).toHaveLength(1);
  await app.rpc({ type: "stopCall", id: rent });
  await app.page
    .getByRole("navigation")
    .getByRole("button", { name: /^Questions/ })
    .click();
  await app.page.getByRole("button", { name: "Show what you typed" }).click();
  await app.page.getByRole("list", { name: "Earlier" }).getByText("DE89").waitFor();

  await app.start(NOTE, { completes: "water" });
  await app.ready();
  expect(await app.textbox("Note").inputValue()).toBe("");
  await app.button("Restore it").click();
  await expect.poll(() => app.textbox("Note").inputValue()).toBe("DE89");
});
