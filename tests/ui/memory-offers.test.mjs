// What memory offers in a question's form, and "Use earlier answers".
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { goToSettings } from "./app.steps.mjs";
import { descriptionOf, expectFocus, form } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";
import { BOOKING, CITY, KEPT, openMemoryLab, text, WINDOW_FOR_TWO } from "./memory.support.mjs";

const USE_EARLIER = "ControlOrMeta+u";
const RETURN_FLIGHT = { ...BOOKING, message: "Book the flight home" };
const IBAN = { type: "string", title: "IBAN" };

test("Enter does not pay the water bill with the rent's IBAN", async () => {
  const app = await openMemoryLab();
  const amount = { type: "number", title: "Amount" };
  const rent = form({ iban: IBAN, amount }, [], "Pay the rent");
  for (const keep of [{}, KEPT]) {
    await app.teach(rent, [text("DE02 1203"), { type: "number", text: "900", decimal: "." }], keep);
    await app.ask(form({ iban: IBAN, amount: { ...amount, default: 15 } }, [], "Pay the water bill"));
    expect([await app.textbox("IBAN").inputValue(), await app.textbox("Amount").inputValue()]).toEqual(["", "15"]);
    expect((await app.answerBy("Enter")).content).toEqual({ amount: 15 });
  }
});

test("a form names its payee, an offer and Settings name theirs, and a taken offer can be typed over", async () => {
  const app = await openMemoryLab();
  const account = form({ iban: IBAN }, [], "Which account?");
  await app.teach(account, [text("DE02")], { ...KEPT, completes: "landlord" });
  await app.ask(account, { completes: "water" });
  const shown = app.dialog.getByRole("region", { name: "This call’s arguments" });
  expect(await shown.textContent()).toBe("This callcompleteswater");
  expect(await app.offered("IBAN")).toEqual(["Remembered for “completes: landlord”", "DE02"]);
  expect(await app.axeViolations()).toEqual([]);

  await app.page.keyboard.press(USE_EARLIER);
  await app.page.keyboard.press("ControlOrMeta+a");
  await app.page.keyboard.type("FR22");
  expect((await app.answerBy("Enter")).content).toEqual({ iban: "FR22" });

  await goToSettings(app.page, "Memory");
  const answers = app.page.getByRole("list", { name: "Remembered answers" });
  expect(await answers.textContent()).toContain("ask · completes: landlord · ");
});

test.for(["light", "dark"])("a similar form is two keys, and the first sends nothing, in %s", async (colorScheme) => {
  const app = await openMemoryLab({ colorScheme });
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
  await app.ask(RETURN_FLIGHT);
  expect(await app.offered("Seat")).toEqual(["Remembered for “Book the flight”", "Window"]);
  expect(await descriptionOf(app.button("Kyoto"))).toBe("Remembered for “Book the flight”");
  expect([await app.summary.count(), await app.textbox("City").inputValue()]).toEqual([0, ""]);
  expect(await app.axeViolations()).toEqual([]);

  await app.page.keyboard.press(USE_EARLIER);
  expect([await app.textbox("City").inputValue(), await app.button("Use earlier answers").isDisabled()]).toEqual([
    "Kyoto",
    true,
  ]);
  expect(await app.axeViolations()).toEqual([]);
  expect(await app.waiting()).toHaveLength(1);
  expect((await app.answerBy("Enter")).content).toEqual({ seat: "w", travellers: 2, city: "Kyoto" });
});

test("the button leaves touched fields alone and goes to what is missing, and what it took survives a reload", async () => {
  const app = await openMemoryLab();
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
  await app.ask(form({ ...BOOKING.requestedSchema.properties, hotel: { type: "string", title: "Hotel" } }, ["hotel"]));
  await app.textbox("City").fill("Rome");
  await app.textbox("Travellers").fill("3");
  await app.textbox("Travellers").fill("");
  await app.button("Use earlier answers").click();
  await expectFocus(app.textbox("Hotel"));
  await app.textbox("Hotel").fill("Ryokan");
  await expect.poll(async () => (await app.waiting())[0].body.draft).toHaveLength(4);

  await app.page.reload();
  await app.ready();
  expect(await app.button("Window").getAttribute("aria-current")).toBe("true");
  expect(await app.submit()).toEqual({ seat: "w", city: "Rome", hotel: "Ryokan" });
});

test("text and numbers without Remember show only in their own field, and the button does not take them", async () => {
  const app = await openMemoryLab();
  await app.teach(BOOKING, WINDOW_FOR_TWO);
  await app.ask(BOOKING);
  const submitAt = await app.button("Submit").boundingBox();
  expect(await app.dialog.innerHTML()).not.toContain("Kyoto");
  expect([await app.offered("Seat"), await app.offered("Travellers")]).toEqual([["Answered earlier", "Window"], []]);
  await app.page.keyboard.press(USE_EARLIER);
  expect([await app.textbox("Travellers").inputValue(), await app.textbox("City").inputValue()]).toEqual(["", ""]);

  await app.textbox("Travellers").focus();
  await expect.poll(() => app.offered("Travellers")).toEqual(["Answered earlier", "2"]);
  await app.textbox("City").focus();
  await expect.poll(() => app.offered("Travellers")).toEqual([]);
  expect(await app.button("Submit").boundingBox()).toEqual(submitAt);
  expect(await app.axeViolations()).toEqual([]);
  await app.button("Kyoto").click();
  await expectFocus(app.textbox("City"));
  expect((await app.answerBy("Enter")).content).toEqual({ seat: "w", city: "Kyoto" });
});

test("a field's offers are one stop for Tab, and picking one returns to the field", async () => {
  const app = await openMemoryLab();
  const where = form({ city: CITY });
  await app.teach(where, [text("Rome")]);
  for (const city of ["Porto", "Kyoto"]) await app.teach(where, [text(city)], KEPT);
  await app.ask(where);
  expect(await app.offered("City")).toEqual(["Remembered", "Kyoto", "Porto", "Answered earlier", "Rome"]);
  const { keyboard } = app.page;
  await keyboard.press("Tab");
  await expectFocus(app.button("Porto"));
  await keyboard.press("Tab");
  await expectFocus(app.dialog.getByRole("checkbox"));
  for (const key of ["Shift+Tab", "ArrowRight", "Enter"]) await keyboard.press(key);
  await expectFocus(app.textbox("City"));
  expect((await app.answerBy("Enter")).content).toEqual({ city: "Rome" });
});

test("an AI app's argument is offered under its name, and is not sent until it is taken", async () => {
  const app = await openMemoryLab({ servers: { lab: { ...scripted(), gateway: true } } });
  const agent = await connectAgent({ args: ["gateway"], env: { MIDCALL_HOME: app.home } });
  await agent.listed("lab__ask");
  const result = agent.call("lab__ask", { request: JSON.stringify(BOOKING), city: "Osaka" });
  await app.ready();
  expect(await app.offered("City")).toEqual(["Sent by Cursor", "Osaka"]);
  await expectFocus(app.dialog.getByRole("radio", { name: "Window" }));
  await app.page.keyboard.press("Space");
  await app.page.keyboard.press("Enter");
  expect(JSON.parse((await result).content[0].text).content).toEqual({ seat: "w" });
});

test("a form that waited unseen offers what was answered meanwhile", async () => {
  const app = await openMemoryLab();
  await app.ask(BOOKING);
  await app.start({ ...BOOKING, message: "Second" });
  await app.dialog.getByText("2 waiting").waitFor();
  await app.start(RETURN_FLIGHT);
  await expect.poll(app.waiting).toHaveLength(3);
  const answer = { type: "submit", draft: [...WINDOW_FOR_TWO.entries()] };
  await app.rpc({ type: "answerAndKeep", id: (await app.waiting())[0].id, answer, keep: { ...KEPT, standing: null } });
  await app.answerTo(app.call);
  await app.dialog.getByRole("option", { name: RETURN_FLIGHT.message }).click();
  await expect.poll(() => app.offered("City")).toEqual(["Remembered for “Book the flight”", "Kyoto"]);
  expect(await app.textbox("City").inputValue()).toBe("");
});
