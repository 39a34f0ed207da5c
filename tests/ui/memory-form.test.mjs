// What memory fills in in a question's form.
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { descriptionOf, expectFocus, expectInvalid, form, isInView } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";
import { BOOKING, CITY, KEPT, openMemoryLab, text, WINDOW_FOR_TWO } from "./memory.support.mjs";

const BOOKED = { seat: "w", travellers: 2, city: "Kyoto" };
const bookingWith = (more, required = []) =>
  form({ ...BOOKING.requestedSchema.properties, ...more }, required, BOOKING.message);

test.for(["light", "dark"])("remembered fields fold into a summary, and are sent, in %s", async (colorScheme) => {
  const app = await openMemoryLab({ colorScheme });
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
  await app.ask(bookingWith({ hotel: { type: "string", title: "Hotel" } }, ["hotel"]));
  expect(await app.summarised()).toEqual(["Remembered", "Seat: Window", "Travellers: 2", "City: Kyoto"]);
  expect(await app.dialog.getByRole("textbox").count()).toBe(1);
  await expectFocus(app.textbox("Hotel"));
  expect(await app.axeViolations()).toEqual([]);
  await app.page.keyboard.type("Ryokan");

  await app.button("Change the known answers").click();
  await expectFocus(app.dialog.getByRole("radio", { name: "Window" }));
  expect(await app.summary.count()).toBe(0);
  expect(await descriptionOf(app.textbox("Travellers"))).toContain("remembered");
  expect(await app.axeViolations()).toEqual([]);
  await app.textbox("City").fill("");
  expect(await descriptionOf(app.textbox("City"))).toBe("optional");
  expect((await app.answerBy("Enter")).content).toEqual({ seat: "w", travellers: 2, hotel: "Ryokan" });
});

test("a repeated form is one keypress, whatever optional field is left, and Escape still cancels it", async () => {
  const app = await openMemoryLab();
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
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
  await app.teach(address, [text("1 Main St\nKyoto")], KEPT);
  await app.ask(address);
  expect(await app.textbox("Address").inputValue()).toBe("1 Main St\nKyoto");
  expect(await descriptionOf(app.textbox("Address"))).toBe("remembered");
  expect((await app.answerBy("Enter")).content).toEqual({ address: "1 Main St\nKyoto" });
});

test("a value too long for the summary keeps its field", async () => {
  const app = await openMemoryLab();
  const long = "a long way round ".repeat(20).trim();
  await app.teach(BOOKING, WINDOW_FOR_TWO.with(2, text(long)), KEPT);
  await app.ask(BOOKING);
  expect(await app.summarised()).toEqual(["Remembered", "Seat: Window", "Travellers: 2"]);
  expect(await app.textbox("City").inputValue()).toBe(long);
});

test("a form stays unfolded when its client moves on", async () => {
  // With a folder of its own, the server has one memory for the window and for every AI app.
  const app = await openMemoryLab({ servers: { lab: { ...scripted(), gateway: true, cwd: import.meta.dirname } } });
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
  const agent = await connectAgent({ args: ["gateway", "--patience", "3"], env: { MIDCALL_HOME: app.home } });
  await agent.listed("lab__ask");
  agent.call("lab__ask", { request: JSON.stringify(BOOKING) });
  await app.button("Change the known answers").click();
  await app.textbox("Travellers").fill("3");
  await app.dialog.getByText("has moved on").waitFor();
  expect([await app.summary.count(), await app.textbox("City").inputValue()]).toEqual([0, "Kyoto"]);
  await expectFocus(app.textbox("Travellers"));
});

test("what is remembered in one AI app's folder stays there", async () => {
  const app = await openMemoryLab({ servers: { lab: { ...scripted(), gateway: true } } });
  const agent = await connectAgent({ env: { MIDCALL_HOME: app.home }, cwd: import.meta.dirname });
  await agent.listed("lab__ask");
  const book = () => agent.call("lab__ask", { request: JSON.stringify(BOOKING) });
  const first = book();
  await app.ready();
  const answer = { type: "submit", draft: [...WINDOW_FOR_TWO.entries()] };
  await app.rpc({ type: "answerAndKeep", id: (await app.waiting())[0].id, answer, keep: { ...KEPT, standing: null } });
  await first;
  await app.dialog.waitFor({ state: "detached" });

  await app.ask(BOOKING);
  expect(await app.dialog.innerHTML()).not.toContain("Kyoto");
  await app.answerBy("Escape");
  const second = book();
  await app.ready();
  await app.page.keyboard.press("Enter");
  expect(JSON.parse((await second).content[0].text).content).toEqual(BOOKED);
});

test("a folded field with an error unfolds", async () => {
  const app = await openMemoryLab();
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
  const request = bookingWith({});
  request.requestedSchema.dependentSchemas = { seat: { properties: { travellers: { maximum: 1 } } } };
  await app.ask(request);
  await app.page.keyboard.press("Enter");
  await expectInvalid(app.textbox("Travellers"));
  await expectFocus(app.textbox("Travellers"));
  expect(await app.summarised()).toEqual(["Remembered", "Seat: Window", "City: Kyoto"]);
  await app.textbox("Travellers").fill("1");
  expect((await app.answerBy("Enter")).content).toEqual({ ...BOOKED, travellers: 1 });
});

test("of 500 known values, each is in the summary or in its field, and the unknown field is in view", async () => {
  const app = await openMemoryLab();
  const names = Array.from({ length: 500 }, (_, at) => `stop_${at}`);
  const stops = Object.fromEntries(names.map((name) => [name, { type: "string", title: name }]));
  await app.teach(form(stops), names.map(text), KEPT);
  await app.ask(form({ ...stops, city: CITY }));
  await expectFocus(app.textbox("City"));
  expect(await isInView(app.textbox("City"))).toBe(true);
  expect((await app.summarised()).slice(1)).toEqual(names.slice(0, 20).map((name) => `${name}: ${name}`));
  expect(await app.textbox("stop_20").inputValue()).toBe("stop_20");
  await app.button("Change the known answers").click();
  await expectFocus(app.textbox("stop_0"));
  expect((await app.answerBy("Enter")).content).toEqual(Object.fromEntries(names.map((name) => [name, name])));
});

test("a form that was put off is as it was left, also after a reload", async () => {
  const app = await openMemoryLab();
  await app.ask(BOOKING);
  const first = app.call;
  await app.textbox("City").fill("Rome");
  const asLeft = await app.dialog.locator(".form").textContent();
  await app.button("Later").click();

  const call = await app.start(BOOKING);
  await expect.poll(app.waiting).toHaveLength(2);
  const answer = { type: "submit", draft: [...WINDOW_FOR_TWO.entries()] };
  await app.rpc({ type: "answerAndKeep", id: (await app.waiting())[1].id, answer, keep: { ...KEPT, standing: null } });
  await app.answerTo(call);

  for (const isReloaded of [false, true]) {
    await app.page.keyboard.press("Escape");
    if (isReloaded) await app.page.reload();
    await app.reopen(BOOKING.message);
    expect([await app.dialog.locator(".form").textContent(), await app.textbox("City").inputValue()]).toEqual([
      asLeft,
      "Rome",
    ]);
  }
  await app.dialog.getByRole("radio", { name: "Aisle" }).check();
  app.call = first;
  expect(await app.submit()).toEqual({ seat: "a", city: "Rome" });
});

test("the trip dates that the demo rejected are not filled in again", async () => {
  const app = await openMemoryLab({ servers: { demo: { command: "midcall", args: ["demo"] } } });
  const dates = (end) => [
    { type: "choice", picked: [1] },
    text("2027-04-02"),
    text(end),
    { type: "choice", picked: [0] },
  ];
  const call = await app.startTool("demo", "plan_trip", {});
  for (const [message, end] of [
    ["A few details", "2027-04-01"],
    ["would end before it starts", "2027-04-09"],
  ]) {
    await expect.poll(async () => (await app.waiting())[0]?.message).toContain(message);
    const answer = { type: "submit", draft: [...dates(end).entries()] };
    await app.rpc({
      type: "answerAndKeep",
      id: (await app.waiting())[0].id,
      answer,
      keep: { ...KEPT, standing: null },
    });
  }
  await app.resultOf(call);

  const again = await app.startTool("demo", "plan_trip", {});
  await app.dialog.getByText("A few details").waitFor();
  await app.ready();
  expect([await app.summary.count(), await app.dialog.getByRole("radio", { checked: true }).count()]).toEqual([0, 0]);
  await app.button("Use earlier answers").click();
  await app.page.keyboard.press("Enter");
  expect(JSON.stringify(await app.resultOf(again))).toContain("2 April 2027 to 9 April 2027");
});
