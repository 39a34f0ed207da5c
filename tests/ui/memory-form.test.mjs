// Known values and suggestions in a question's form.
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { descriptionOf, expectFocus, expectInvalid, form, isInView } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";
import { BOOKING, CITY, openMemoryLab, SEAT, TRAVELLERS, text, WINDOW_FOR_TWO } from "./memory.support.mjs";

const BOOKED = { seat: "w", travellers: 2, city: "Kyoto" };
const bookingWith = (more, required = []) => form({ ...BOOKING.requestedSchema.properties, ...more }, required);

test.for(["light", "dark"])("known fields fold under their sources, and are sent, in %s", async (colorScheme) => {
  const app = await openMemoryLab({ colorScheme });
  await app.teach(form({ seat: SEAT, travellers: TRAVELLERS }), WINDOW_FOR_TWO.slice(0, 2), { remember: true });
  await app.teach(form({ city: CITY }), [text("Kyoto")]);
  await app.ask(
    bookingWith({ hotel: { type: "string", title: "Hotel" }, hang: { type: "boolean", title: "Hang" } }, ["hotel"]),
    {
      hang: false,
    },
  );
  expect(await app.summarised()).toEqual([
    ...["From this call", "Hang: No"],
    ...["Answered earlier", "City: Kyoto"],
    ...["Remembered", "Seat: Window", "Travellers: 2"],
  ]);
  expect(await app.dialog.getByRole("textbox").count()).toBe(1);
  await expectFocus(app.textbox("Hotel"));
  expect(await app.axeViolations()).toEqual([]);
  await app.page.keyboard.type("Ryokan");

  await app.button("Change the known answers").click();
  await expectFocus(app.dialog.getByRole("radio", { name: "Window" }));
  expect(await app.summary.count()).toBe(0);
  expect(await descriptionOf(app.textbox("Travellers"))).toContain("remembered");
  expect(await descriptionOf(app.textbox("City"))).toContain("answered earlier");
  expect(await app.axeViolations()).toEqual([]);
  await app.textbox("City").fill("");
  expect(await descriptionOf(app.textbox("City"))).toBe("optional");
  expect((await app.answerBy("Enter")).content).toEqual({ seat: "w", travellers: 2, hotel: "Ryokan", hang: false });
});

test("a repeated form is one keypress, whatever optional field is left, and Escape still cancels it", async () => {
  const app = await openMemoryLab();
  await app.teach(BOOKING, WINDOW_FOR_TWO);
  const leftOver = [
    {},
    { remarks: { type: "string", format: "textarea" } },
    { stops: { type: "array", items: { type: "string" } } },
    { leaving: { type: "string", format: "date" } },
  ];
  for (const more of leftOver) {
    await app.ask(bookingWith(more));
    expect(await app.answerBy("Enter")).toEqual({ action: "accept", content: BOOKED });
  }
  await app.ask(BOOKING);
  expect(await app.answerBy("Escape")).toEqual({ action: "cancel" });
});

test("a lone field shows its value and source, and is one keypress even with several lines", async () => {
  const app = await openMemoryLab();
  const address = form({ address: { type: "string", title: "Address" } }, ["address"]);
  await app.teach(address, [text("1 Main St\nKyoto")]);
  await app.ask(address);
  expect(await app.textbox("Address").inputValue()).toBe("1 Main St\nKyoto");
  expect(await descriptionOf(app.textbox("Address"))).toBe("answered earlier");
  expect((await app.answerBy("Enter")).content).toEqual({ address: "1 Main St\nKyoto" });
});

test("a value too long for the summary keeps its field", async () => {
  const app = await openMemoryLab();
  const long = "a long way round ".repeat(20).trim();
  await app.teach(BOOKING, WINDOW_FOR_TWO.with(2, text(long)));
  await app.ask(BOOKING);
  expect(await app.summarised()).toEqual(["Answered earlier", "Seat: Window", "Travellers: 2"]);
  expect(await app.textbox("City").inputValue()).toBe(long);
});

test("a client's argument stays in view, under the client's name", async () => {
  const app = await openMemoryLab({ servers: { lab: { ...scripted(), gateway: true } } });
  const agent = await connectAgent({ args: ["gateway"], env: { MIDCALL_HOME: app.home } });
  await agent.listed("lab__ask");
  const result = agent.call("lab__ask", { request: JSON.stringify(BOOKING), city: "Osaka" });
  await app.ready();
  expect(await descriptionOf(app.textbox("City"))).toBe("optional | sent by Cursor");
  await expectFocus(app.dialog.getByRole("radio", { name: "Window" }));
  await app.page.keyboard.press("Space");
  await app.page.keyboard.press("Enter");
  expect(JSON.parse((await result).content[0].text).content).toEqual({ seat: "w", city: "Osaka" });
});

test("a form stays unfolded when its client moves on", async () => {
  const app = await openMemoryLab({ servers: { lab: { ...scripted(), gateway: true } } });
  await app.teach(BOOKING, WINDOW_FOR_TWO);
  const agent = await connectAgent({ args: ["gateway", "--patience", "3"], env: { MIDCALL_HOME: app.home } });
  await agent.listed("lab__ask");
  agent.call("lab__ask", { request: JSON.stringify(BOOKING) });
  await app.button("Change the known answers").click();
  await app.textbox("Travellers").fill("3");
  await app.dialog.getByText("has moved on").waitFor();
  expect([await app.summary.count(), await app.textbox("City").inputValue()]).toEqual([0, "Kyoto"]);
  await expectFocus(app.textbox("Travellers"));
});

test("a folded field with an error unfolds", async () => {
  const app = await openMemoryLab();
  await app.teach(BOOKING, WINDOW_FOR_TWO);
  const request = bookingWith({});
  request.requestedSchema.dependentSchemas = { seat: { properties: { travellers: { maximum: 1 } } } };
  await app.ask(request);
  await app.page.keyboard.press("Enter");
  await expectInvalid(app.textbox("Travellers"));
  await expectFocus(app.textbox("Travellers"));
  expect(await app.summarised()).toEqual(["Answered earlier", "Seat: Window", "City: Kyoto"]);
  await app.textbox("Travellers").fill("1");
  expect((await app.answerBy("Enter")).content).toEqual({ ...BOOKED, travellers: 1 });
});

test("of 500 known values, each is in the summary or in its field, and the unknown field is in view", async () => {
  const app = await openMemoryLab();
  const names = Array.from({ length: 500 }, (_, at) => `stop_${at}`);
  const stops = Object.fromEntries(names.map((name) => [name, { type: "string", title: name }]));
  await app.teach(form(stops), names.map(text));
  await app.ask(form({ ...stops, city: CITY }));
  await expectFocus(app.textbox("City"));
  expect(await isInView(app.textbox("City"))).toBe(true);
  expect((await app.summarised()).slice(1)).toEqual(names.slice(0, 20).map((name) => `${name}: ${name}`));
  expect(await app.textbox("stop_20").inputValue()).toBe("stop_20");
  await app.button("Change the known answers").click();
  await expectFocus(app.textbox("stop_0"));
  expect((await app.answerBy("Enter")).content).toEqual(Object.fromEntries(names.map((name) => [name, name])));
});

test("past values are one stop for Tab, and picking one returns to the field", async () => {
  const app = await openMemoryLab();
  const where = form({ city: CITY });
  for (const city of ["Rome", "Porto", "Porto", "Kyoto"]) await app.teach(where, [text(city)]);
  await app.ask(where);
  const suggestions = app.dialog.getByRole("toolbar", { name: "Suggestions for City" });
  expect(await suggestions.getByRole("button").allTextContents()).toEqual(["Kyoto", "Porto", "Rome"]);
  expect(await app.axeViolations()).toEqual([]);
  const { keyboard } = app.page;
  await keyboard.press("Tab");
  await expectFocus(app.button("Porto"));
  await keyboard.press("Tab");
  await expectFocus(app.dialog.getByRole("checkbox"));
  for (const key of ["Shift+Tab", "ArrowRight", "Enter"]) await keyboard.press(key);
  await expectFocus(app.textbox("City"));
  expect((await app.answerBy("Enter")).content).toEqual({ city: "Rome" });
});

test("a waiting form takes up newer answers where it is untouched, but not while it is being filled in", async () => {
  const app = await openMemoryLab();
  await app.ask({ ...BOOKING, message: "Flight {n}" }, { tool: "ask_many", count: 3 });
  const [first, second, third] = await app.waiting();
  const submit = ({ id }, inputs) =>
    app.rpc({ type: "answer", id, answer: { type: "submit", draft: [...inputs.entries()] } });
  const show = (name) => app.dialog.getByRole("option", { name }).click();

  await show("Flight 3");
  await app.textbox("City").fill("Rome");
  await submit(first, WINDOW_FOR_TWO);
  await app.rpc({ type: "recall", id: third.id });
  // Events come in order, so this one shows that the new memory has arrived.
  await submit(second, WINDOW_FOR_TWO.with(0, { type: "choice", picked: [1] }));
  await app.dialog.getByRole("listbox").waitFor({ state: "detached" });
  expect([await app.summary.count(), await app.textbox("Travellers").inputValue()]).toEqual([0, ""]);

  await app.button("Later").click();
  await app.page.getByRole("button", { name: /^Questions/ }).click();
  await app.page.getByRole("button", { name: "Answer: Flight 3" }).click();
  await expect.poll(app.summarised).toEqual(["Answered earlier", "Seat: Aisle", "Travellers: 2"]);
  await app.ready();
  await expectFocus(app.textbox("City"));
  expect((await app.answerBy("Enter"))[2].content).toEqual({ seat: "a", travellers: 2, city: "Rome" });
});
