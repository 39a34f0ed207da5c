import { expect, test } from "vitest";
import { asked, descriptionOf, expectFocus, expectInvalid, form, isInView } from "./dialog.support.mjs";

const text = (title, rest) => ({ type: "string", title, ...rest });
const numbered = (count, prefix) => Array.from({ length: count }, (_, i) => `${prefix} ${i + 1}`);

test.each(["\n", "\r\n"])("editing one word of a multi-line default keeps every %j", async (eol) => {
  const lines = (word) => ["Green, wooden handle.", "", `  - left by the ${word}`, "- ask", ""].join(eol);
  const app = await asked(form({ body: text("Body", { default: lines("door") }) }));
  await app.textbox("Body").evaluate((area) => {
    const at = area.value.indexOf("door");
    area.setSelectionRange(at, at + 4);
  });
  await app.page.keyboard.type("window");
  expect(await app.submit()).toEqual({ body: lines("window") });
});

test("Shift+Enter and a pasted block turn a line into a text area, with the caret in place", async () => {
  const app = await asked(form({ a: text("Typed"), b: text("Pasted") }));
  const { keyboard } = app.page;
  await keyboard.type("one!");
  await keyboard.press("ArrowLeft");
  await keyboard.press("Shift+Enter");
  await keyboard.type("two\nthree");
  await keyboard.press("Tab");
  await keyboard.type("<>");
  await keyboard.press("ArrowLeft");
  await app.paste(" x\n\ny");
  await keyboard.type("z");
  await keyboard.press("Control+Enter");
  expect((await app.answerTo(app.call)).content).toEqual({ a: "one\ntwo\nthree!", b: "< x\n\nyz>" });
});

test("Enter submits from a line, but not while an input method composes", async () => {
  const app = await asked(form({ name: text("Name") }));
  const keys = await app.page.context().newCDPSession(app.page);
  await keys.send("Input.imeSetComposition", { text: "きょうと", selectionStart: 4, selectionEnd: 4 });
  await keys.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await keys.send("Input.insertText", { text: "京都" });
  await app.page.keyboard.press("Enter");
  expect((await app.answerTo(app.call)).content).toEqual({ name: "京都" });
});

test("a secret is masked, warned of, and keeps pasted line breaks", async () => {
  const app = await asked(form({ api_key: text("API key") }, ["api_key"]));
  const secret = app.dialog.getByLabel("API key", { exact: true });
  expect(await secret.getAttribute("type")).toBe("password");
  expect(await descriptionOf(secret)).toMatch(/secrets through a link/);
  await app.paste("BEGIN\nabc\nEND\n");
  const mask = () => secret.evaluate((area) => getComputedStyle(area).webkitTextSecurity);
  await expect.poll(mask).toBe("disc");
  await app.button("Show API key").click();
  expect(await mask()).toBe("none");
  expect(await app.submit()).toEqual({ api_key: "BEGIN\nabc\nEND\n" });
});

test("an erased number is left out, and 0 and false arrive", async () => {
  const flag = (title) => ({ type: "boolean", title });
  const properties = {
    erased: { type: "number", title: "Erased" },
    zero: { type: "integer", title: "Zero", minimum: 0, maximum: 40 },
    untouched: flag("Untouched"),
    unticked: flag("Unticked"),
    cleared: flag("Cleared"),
    needed: flag("Needed"),
  };
  const app = await asked(form(properties, ["needed"]));
  await app.page.keyboard.type("7");
  await app.page.keyboard.press("Backspace");
  await app.textbox("Zero").fill("0");
  expect(await descriptionOf(app.textbox("Zero"))).toMatch(/0 to 40/);
  await app.dialog.getByRole("checkbox", { name: "Unticked" }).check();
  await app.dialog.getByRole("checkbox", { name: "Unticked" }).uncheck();
  await app.dialog.getByRole("checkbox", { name: "Cleared" }).check();
  await app.button("Clear Cleared").click();
  await expectFocus(app.dialog.getByRole("checkbox", { name: "Cleared" }));
  expect(await app.submit()).toEqual({ zero: 0, unticked: false, needed: false });
});

test("an error waits for blur, goes as soon as the input is right, and never changes the value", async () => {
  const properties = { email: text("Email", { format: "email" }), age: { type: "integer", title: "Age", maximum: 9 } };
  const app = await asked(form(properties));
  await app.page.keyboard.type("me@");
  await expect.poll(async () => (await app.waiting())[0].body.draft).toEqual([[0, { type: "text", text: "me@" }]]);
  await expectInvalid(app.textbox("Email"), false);
  await app.page.keyboard.press("Tab");
  await expectInvalid(app.textbox("Email"));
  expect(await descriptionOf(app.textbox("Email"))).toMatch(/name@example\.com/);

  await app.page.keyboard.type("12\n");
  await expectInvalid(app.textbox("Age"));
  await expectFocus(app.textbox("Email"));
  expect(await app.textbox("Age").inputValue()).toBe("12");
  await app.textbox("Email").fill("me@example.com");
  await expectInvalid(app.textbox("Email"), false);
  await app.textbox("Age").fill("9");
  expect(await app.submit()).toEqual({ email: "me@example.com", age: 9 });
});

test("a click lands on its chip although leaving a bad field adds a line above it", async () => {
  const app = await asked(
    form({ email: text("Email", { format: "email" }), size: text("Size", { enum: ["S", "M"] }) }),
  );
  await app.page.keyboard.type("me@");
  const chip = app.dialog.getByRole("radio", { name: "M" });
  await chip.click({ position: { x: 10, y: 6 }, delay: 300 });
  await expectInvalid(app.textbox("Email"));
  expect(await chip.isChecked()).toBe(true);
});

test("one choice too many is stopped at once, and an optional choice can be taken back", async () => {
  const mood = { type: "array", title: "Mood", maxItems: 2, items: { enum: ["Food", "Art", "Sea"] } };
  const app = await asked(form({ mood, seat: text("Seat", { enum: ["Aisle", "Window"] }) }));
  const chip = (name) => app.dialog.getByRole("checkbox", { name });
  await app.dialog.getByRole("radio", { name: "Window" }).check();
  await app.button("Clear Seat").click();
  for (const name of ["Sea", "Food", "Art"]) await chip(name).check();
  await expectInvalid(chip("Art"));
  expect(await descriptionOf(app.dialog.getByRole("group", { name: "Mood" }))).toMatch(/2.* \| .*up to 2/);
  await app.button("Submit").click();
  await expectFocus(chip("Food"));
  await chip("Art").uncheck();
  const { mood: picked, ...rest } = await app.submit();
  expect([picked.sort(), rest]).toEqual([["Food", "Sea"], {}]);
});

test("10,000 options are searched, scrolled and picked from, with few of them mounted", async () => {
  const city = text("City", { enum: [...numbered(9999, "Town"), "Zürich"] });
  const tags = { type: "array", title: "Tags", items: { enum: numbered(30, "Tag") } };
  const app = await asked(form({ city, tags }, ["city"]));
  const { keyboard } = app.page;
  const cities = app.dialog.getByRole("listbox", { name: "City" });
  expect(await cities.getByRole("option").count()).toBeLessThan(30);
  await cities.evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await cities.getByRole("option", { name: "Town 9999" }).click();
  await keyboard.type("nowhere\n");
  await app.dialog.getByText("Nothing matches").waitFor();
  await keyboard.press("Escape");
  await keyboard.type("zurich\n");
  await cities.getByRole("option", { name: "Zürich", selected: true }).waitFor();

  await keyboard.press("Tab");
  await keyboard.type("tag 2\n");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await keyboard.type("30\n");
  await app.button("Remove Tag 2").click();
  expect(await app.axeViolations()).toEqual([]);
  await keyboard.press("Enter");
  expect((await app.answerTo(app.call)).content).toEqual({ city: "Zürich", tags: ["Tag 20", "Tag 30"] });
});

test("with 500 fields, an error in the last one gets focus", async () => {
  const properties = Object.fromEntries(numbered(500, "Field").map((title, i) => [`f${i}`, text(title)]));
  const app = await asked(form(properties, ["f499"]));
  await app.page.keyboard.type("first\n");
  await expectFocus(app.textbox("Field 500"));
  expect(await isInView(app.textbox("Field 500"))).toBe(true);
  expect(await app.dialog.getByRole("textbox").count()).toBe(500);
  await app.page.keyboard.type("last");
  expect(await app.submit()).toEqual({ f0: "first", f499: "last" });
});

test("lists get rows, and a tuple the JSON editor", async () => {
  const ports = { type: "array", title: "Ports", items: { type: "integer" }, default: [80, 443] };
  const owner = { type: "array", title: "Owner", prefixItems: [{ type: "string" }, { type: "integer" }] };
  const app = await asked(form({ ports, owner }));
  await app.button("Remove Ports 1").click();
  await expectFocus(app.textbox("Ports 1"));
  await app.button("Add to Ports").click();
  await app.page.keyboard.type("8080");
  await app.textbox("Owner").fill('["Kim", ');
  await app.button("Submit").click();
  await expectInvalid(app.textbox("Owner"));
  expect(await app.axeViolations()).toEqual([]);
  await app.textbox("Owner").fill('[\n"Kim", 3]');
  expect(await app.submit()).toEqual({ ports: [443, 8080], owner: ["Kim", 3] });
});

test("numbers follow the locale", async () => {
  const number = (title, rest) => ({ type: "number", title, ...rest });
  const app = await asked(form({ a: number("Weight", { default: 1.5 }), b: number("Price") }), { locale: "de-DE" });
  expect(await app.textbox("Weight").inputValue()).toBe("1,5");
  await app.textbox("Price").fill("12,75");
  expect(await app.submit()).toEqual({ a: 1.5, b: 12.75 });
});

test("fields keep wire order, whatever their names", async () => {
  const fields = '{"10":{"type":"string"},"2":{"type":"string"},"__proto__":{"type":"string"}}';
  const app = await asked(`{"message":"Order","requestedSchema":{"type":"object","properties":${fields}}}`);
  for (const value of ["a", "b", "c"]) {
    await app.page.keyboard.type(value);
    await app.page.keyboard.press("Tab");
  }
  expect(Object.entries(await app.submit())).toEqual([
    ["2", "b"],
    ["10", "a"],
    ["__proto__", "c"],
  ]);
});

test("several lines that arrive with no key and no paste keep their breaks", async () => {
  const app = await asked(form({ note: text("Note") }));
  await app.page.keyboard.insertText("one\ntwo");
  await app.page.keyboard.type("!");
  expect(await app.submit()).toEqual({ note: "one\ntwo!" });
});

test("a No that the server cannot take says why", async () => {
  const app = await asked(form({ agreed: { type: "boolean", const: true } }, ["agreed"]));
  await app.button("No").click();
  await app.dialog.getByText("Answer yes to continue").waitFor();
  await app.button("Yes").click();
  expect((await app.answerTo(app.call)).content).toEqual({ agreed: true });
});

test("a default of 1 MB and 50,000 lines is shown, each in its own direction, and sent whole", async () => {
  const body = `\u05e9\u05dc\u05d5\u05dd\n${"A line of some text\n".repeat(50_000)}`;
  const app = await asked(form({ body: text("Body", { default: body }) }));
  const look = await app.textbox("Body").evaluate((area) => [area.dir, getComputedStyle(area).unicodeBidi]);
  expect(look).toEqual(["", "plaintext"]);
  expect((await app.submit()).body === body).toBe(true);
});
