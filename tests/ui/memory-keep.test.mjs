// "Remember these answers" and "Always use this answer".
import { expect, test } from "vitest";
import { goTo } from "./app.steps.mjs";
import { form } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";
import { CITY, openMemoryLab } from "./memory.support.mjs";

const WHERE = form({ city: CITY }, [], "Where to?");
const remember = (app) => app.dialog.getByRole("checkbox", { name: "Remember these answers for lab" });

async function chooseStanding(app, lasting) {
  await app.button("Always use this answer…").click();
  expect(await app.dialog.getByRole("radio", { name: "Ask each time" }).isChecked()).toBe(true);
  await app.dialog.getByRole("radio", { name: lasting }).check();
}

test("Remember keeps one submitted answer, and neither choice passes to the next question", async () => {
  const app = await openMemoryLab();
  await app.ask({ ...WHERE, message: "Leg {n}" }, { tool: "ask_many", count: 3 });
  await app.textbox("City").fill("Rome");
  await remember(app).check();
  await chooseStanding(app, "Permanently");
  await app.button("Cancel").click();

  await app.dialog.getByText("2 waiting").waitFor();
  await app.ready();
  expect([await remember(app).isChecked(), await app.dialog.getByRole("radio").count()]).toEqual([false, 0]);
  await app.textbox("City").fill("Porto");
  for (const key of ["Tab", "Space", "Enter"]) await app.page.keyboard.press(key);

  await app.dialog.getByRole("listbox").waitFor({ state: "detached" });
  await app.ready();
  expect([await app.textbox("City").inputValue(), await remember(app).isChecked()]).toEqual(["", false]);
  await app.textbox("City").fill("Kyoto");
  await app.submit();
  expect(await app.remembered()).toEqual(["forGood: Porto"]);
});

test.for(["light", "dark"])("Remember shows which values it will keep, in %s", async (colorScheme) => {
  const app = await openMemoryLab({ colorScheme });
  const titled = (title) => ({ type: "string", title });
  await app.ask(form({ city: CITY, losung: titled("Losung"), note: titled("Note") }));
  await remember(app).check();
  const values = app.dialog.getByRole("group", { name: "Values to keep" });
  await values.getByText("nothing to keep yet").waitFor();
  await app.textbox("City").fill("Rome");
  await app.textbox("Losung").fill("Tulpe");
  await app.textbox("Note").fill("ghp_a1b2c3d4e5f6g7h8i9j0");
  await expect
    .poll(() => values.locator("span.small, li").allTextContents())
    .toEqual(["Filled in next time", "City: Rome", "Losung: Tulpe", "Never kept", "Note"]);
  expect(await app.axeViolations()).toEqual([]);
  await app.submit();
  expect(await app.remembered()).toEqual(["forGood: Rome", "forGood: Tulpe"]);
});

test("Remember stays ticked through Later", async () => {
  const app = await openMemoryLab();
  await app.ask(WHERE);
  await app.textbox("City").fill("Rome");
  await remember(app).check();
  await app.button("Later").click();
  await goTo(app.page, "Questions");
  await app.page.getByRole("button", { name: "Answer: Where to?" }).click();
  await app.ready();
  expect(await remember(app).isChecked()).toBe(true);
  await app.submit();
  expect(await app.remembered()).toEqual(["forGood: Rome"]);
});

test.for(["light", "dark"])(
  "a standing answer answers the same question, and is marked, in %s",
  async (colorScheme) => {
    const app = await openMemoryLab({ colorScheme });
    await app.ask(WHERE);
    await app.textbox("City").fill("Rome");
    await chooseStanding(app, "Until I quit");
    expect(await app.axeViolations()).toEqual([]);
    const given = await app.answerBy("Enter");
    expect(await app.answerTo(await app.start(WHERE))).toEqual(given);
    expect(await app.remembered()).toContain("untilQuit standing: City: Rome");

    await goTo(app.page, "Questions");
    const marks = app.page
      .getByRole("list", { name: "Earlier" })
      .getByRole("listitem")
      .getByText(/^(Standing|Answered)/);
    await expect.poll(() => marks.allTextContents()).toEqual(["Standing answer", "Answered", "Answered"]);
    expect(await app.axeViolations()).toEqual([]);
  },
);

test("Yes or No, a bare confirmation and Decline can stand, and Later keeps the choice in view", async () => {
  const app = await openMemoryLab();
  const questions = [
    [
      form({ confirm: { type: "boolean", title: "Confirm" } }, ["confirm"], "Go on?"),
      "No",
      { content: { confirm: false } },
    ],
    [form({}, [], "Ready?"), "Submit", { action: "accept" }],
    [form({}, [], "Subscribe?"), "Decline", { action: "decline" }],
  ];
  for (const [request, button, answer] of questions) {
    await app.ask(request);
    expect(await remember(app).count()).toBe(0);
    await chooseStanding(app, "Permanently");
    await app.button(button).click();
    expect(await app.answered()).toMatchObject(answer);
    expect(await app.answerTo(await app.start(request))).toMatchObject(answer);
  }

  await app.ask(WHERE);
  await chooseStanding(app, "Permanently");
  await app.button("Later").click();
  await goTo(app.page, "Questions");
  await app.page.getByRole("button", { name: "Answer: Where to?" }).click();
  expect(await app.dialog.getByRole("radio", { name: "Permanently" }).isChecked()).toBe(true);
  await app.dialog.getByRole("radio", { name: "Ask each time" }).check();
  await app.button("Decline").click();
  await app.answered();
  expect(await app.remembered()).toEqual(
    ["Confirm", "Confirm: No", "Decline"].map((answer) => `forGood standing: ${answer}`),
  );
});

test("nothing is offered for a secret, or for a server whose memory is off", async () => {
  const app = await openMemoryLab({ servers: { lab: scripted(), off: { ...scripted(), memory: false } } });
  for (const [request, server] of [
    [form({ password: { type: "string" } }), "lab"],
    [WHERE, "off"],
  ]) {
    await app.ask(request, { server });
    expect(await app.dialog.getByText(/Remember these|Always use/).count()).toBe(0);
    await app.answerBy("Escape");
  }
});
