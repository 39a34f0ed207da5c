// Objects, maps, lists of those and choices between shapes, in questions and in a tool's arguments.
import { expect, test } from "vitest";
import { asked, descriptionOf, expectFocus, expectInvalid, form } from "./dialog.support.mjs";
import { nodeServer, openApp } from "./harness.mjs";
import { TRIP } from "./nested.support.mjs";

const { owner, stops, labels, pay } = TRIP;
const described = (locator) => expect.poll(() => descriptionOf(locator));

test.for(["light", "dark"])("each kind of nested value is filled in with its own controls, in %s", async (scheme) => {
  const app = await asked(form(TRIP, ["owner"]), { colorScheme: scheme });
  const { keyboard } = app.page;
  await expectFocus(app.textbox("Name"));
  await keyboard.type("Kim");
  await app.button("Add to Stops").click();
  await keyboard.type("Kyoto");
  await app.button("Add to Labels").click();
  await keyboard.type("10");
  await keyboard.press("Tab");
  await expectFocus(app.textbox("10"));
  await keyboard.type("ten");
  await app.dialog.getByRole("radio", { name: "card" }).check();
  await app.textbox("holder").fill("K. Lee");
  await app.dialog.getByRole("radio", { name: "cash" }).check();
  await app.dialog.getByRole("radio", { name: "card" }).check();
  expect(await app.axeViolations()).toEqual([]);
  expect(await app.submit()).toEqual({
    owner: { name: "Kim" },
    stops: [{ city: "Kyoto", booked: false }],
    labels: { 10: "ten" },
    pay: { kind: "card", holder: "K. Lee" },
  });
});

test("an error stands at the control inside, which gets the focus", async () => {
  const app = await asked(form({ stops: { ...stops, default: [{ city: "Nara", booked: true }] } }));
  await app.button("Add to Stops").click();
  await app.button("Submit").click();
  const city = app.dialog.getByRole("group", { name: "Stops 2" }).getByRole("textbox", { name: "City" });
  await expectInvalid(city);
  await expectFocus(city);
  await described(city).toBe("Fill in this field");
  expect(await app.axeViolations()).toEqual([]);
  await app.page.keyboard.type("Kobe");
  await expectInvalid(city, false);
  await app.button("Remove Stops 1").click();
  expect(await app.submit()).toEqual({ stops: [{ city: "Kobe", booked: false }] });
});

test("an optional value that is emptied again is left out", async () => {
  const app = await asked(form({ owner, stops, labels, pay }));
  await app.textbox("Age").fill("3");
  await app.textbox("Age").fill("");
  for (const list of ["Stops", "Labels"]) {
    await app.button(`Add to ${list}`).click();
    await app.button(`Remove ${list} 1`).click();
  }
  await app.dialog.getByRole("radio", { name: "cash" }).check();
  await app.button("Clear Payment").click();
  expect(await app.submit()).toEqual({});
});

test("JSON and the form lose nothing between them, not even what is half typed", async () => {
  const app = await asked(form({ owner }));
  const [toJson, toForm] = ["JSON", "form"].map((view) => () => app.button(`Edit as ${view}: Owner`).click());
  await app.textbox("Age").fill("1.2.");
  await toJson();
  expect(JSON.parse(await app.textbox("Owner").inputValue())).toEqual({ age: "1.2." });
  await toForm();
  expect(await app.textbox("Age").inputValue()).toBe("1.2.");

  await toJson();
  await app.textbox("Owner").fill('{"name": ');
  await toForm();
  await described(app.textbox("Owner")).toContain("This JSON is not finished");
  expect(await app.textbox("Owner").inputValue()).toBe('{"name": ');

  await app.textbox("Owner").fill('{"z": [true], "age": 123456789012345678901234567890, "2": 1.50, "name": "K"}');
  await toForm();
  expect(await app.textbox("2").inputValue()).toBe("1.50");
  expect(await app.axeViolations()).toEqual([]);
  await app.textbox("Name").fill("Kim");
  await toJson();
  const exact = '{"z":[true],"age":123456789012345678901234567890,"2":1.50,"name":"Kim"}';
  expect((await app.textbox("Owner").inputValue()).replace(/\s/g, "")).toBe(exact);
});

test("a value with no schema is sent as the type that was picked", async () => {
  const app = await asked(form({ extra: { type: "object", title: "Extra", default: { size: "7" } } }));
  await app.dialog.getByRole("combobox", { name: "size type" }).selectOption("Number");
  expect(await app.submit()).toEqual({ extra: { size: 7 } });
});

test("what was entered in another shape or type outlasts Later, and never shows in another row", async () => {
  const cash = (amount) => ({ kind: "cash", amount });
  const app = await asked(
    form({
      pays: { type: "array", title: "Pays", items: pay, default: [cash(1), cash(2)] },
      extra: { type: "object", title: "Extra", default: { size: "one\ntwo" } },
    }),
  );
  const pickInFirst = (name) => app.dialog.getByRole("radio", { name }).first().check();
  const type = app.dialog.getByRole("combobox", { name: "size type" });
  await app.button("Add to Pays").click();
  await app.button("Remove Pays 1").click();
  await pickInFirst("card");
  await app.textbox("holder").fill("K. Lee");
  await pickInFirst("cash");
  await type.selectOption("Number");
  await app.textbox("size").fill("5");
  await app.button("Later").click();
  await app.dialog.waitFor({ state: "detached" });
  await app.page.keyboard.press("ControlOrMeta+1");
  await app.page
    .getByRole("button", { name: /^Answer/ })
    .first()
    .click();
  await pickInFirst("card");
  expect(await app.textbox("holder").inputValue()).toBe("K. Lee");
  await pickInFirst("cash");
  await app.button("Reset Pays").click();
  await pickInFirst("card");
  await type.selectOption("Text");
  expect(await app.submit()).toEqual({ pays: [{ kind: "card" }, cash(2)], extra: { size: "one\ntwo" } });
});

test("a secret inside an object is masked, in its JSON too", async () => {
  const login = { type: "object", title: "Login", properties: { password: { type: "string" } } };
  const app = await asked(form({ login }));
  const password = app.dialog.getByLabel("password", { exact: true });
  expect(await password.getAttribute("type")).toBe("password");
  await password.fill("hunter2");
  await app.button("Edit as JSON: Login").click();
  expect(await app.textbox("Login").evaluate((area) => getComputedStyle(area).webkitTextSecurity)).toBe("disc");
  expect(await app.submit()).toEqual({ login: { password: "hunter2" } });
});

test("a map's value is masked once the name typed for it looks like a secret's, and renaming does not uncover it", async () => {
  const pins = { type: "object", title: "Pins", additionalProperties: { type: "integer" } };
  const app = await asked(form({ labels, pins }));
  const box = (name) => app.dialog.getByLabel(name, { exact: true });
  const typeOf = (name) => expect.poll(() => box(name).getAttribute("type"));
  await app.button("Add to Labels").click();
  await app.page.keyboard.type("pat");
  await typeOf("pat").toBe("password");
  await app.page.keyboard.type("h");
  await typeOf("path").toBe("text");
  await box("path").fill("/srv");

  await app.button("Add to Labels").click();
  await app.page.keyboard.type("API_KEY");
  await typeOf("API_KEY").toBe("password");
  await box("API_KEY").fill("hunter2");
  await app.textbox("Labels name 2").fill("spare");
  await app.button("Add to Pins").click();
  await app.page.keyboard.type("PIN");
  await typeOf("PIN").toBe("password");
  await box("PIN").fill("4711");
  await expect.poll(async () => JSON.stringify((await app.snapshot()).questions[0].body.draft)).toContain("4711");

  await app.page.reload();
  await typeOf("spare").toBe("password");
  await app.button("Show spare").click();
  await typeOf("spare").toBe("text");
  await app.button("Edit as JSON: Labels").click();
  await expect
    .poll(() => app.textbox("Labels").evaluate((area) => getComputedStyle(area).webkitTextSecurity))
    .toBe("disc");
  expect(await app.submit()).toEqual({ labels: { path: "/srv", spare: "hunter2" }, pins: { PIN: 4711 } });
});

test("an optional argument is sent as null while Send null is on", async () => {
  const app = await openApp({ servers: { files: nodeServer("tracker.mjs", "--nested") } });
  const { page } = app;
  await page.getByRole("option", { name: /^update/ }).click();
  const sendNull = page.getByRole("button", { name: "Send null for stage" });
  async function run(expected) {
    await page.getByRole("button", { name: "Run", exact: true }).click();
    const results = async () => (await app.snapshot()).calls.map(({ state }) => state.result?.blocks[0].text);
    await expect.poll(async () => (await results()).map((text) => text && JSON.parse(text))).toContainEqual(expected);
  }
  await page.getByRole("radio", { name: "live" }).check();
  await sendNull.click();
  await described(page.getByRole("radiogroup", { name: "stage" })).toContain("sent as null");
  expect(await app.axeViolations()).toEqual([]);
  await run({ stage: null });
  await sendNull.click();
  await run({ stage: "live" });
});
