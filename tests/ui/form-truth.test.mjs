// What is on screen is what is sent. Where they would differ, the field says so or refuses.
import { expect, test } from "vitest";
import { asked, descriptionOf, expectFocus, expectInvalid, form } from "./dialog.support.mjs";

const TOWNS = Array.from({ length: 20 }, (_, i) => `Town ${i + 1}`);
const towns = (title, rest) => ({ title, enum: [...TOWNS, "Zürich"], ...rest });
const described = (locator) => expect.poll(() => descriptionOf(locator));

test("a search that led to no pick stops the form, also after a reload, and never sends the default", async () => {
  const app = await asked(form({ city: towns("City", { default: "Town 3" }) }));
  const search = app.dialog.getByRole("combobox", { name: "City" });
  await app.page.keyboard.type("zur");
  await app.button("Submit").click();
  await described(search).toContain("Pick an option from the list, or clear the search");
  await expectFocus(search);

  await app.page.reload();
  await app.ready();
  expect(await search.inputValue()).toBe("zur");
  await app.page.keyboard.press("Control+Enter");
  await expectInvalid(search);
  await app.page.keyboard.press("Enter");
  await expectInvalid(search, false);
  expect(await app.submit()).toEqual({ city: "Zürich" });
});

test("an option's whole name is a pick, and a search that is cleared leaves the picks as they were", async () => {
  const via = { type: "array", title: "Via", items: towns(), default: ["Town 2"] };
  const app = await asked(form({ from: towns("From"), via, to: towns("To") }));
  const { keyboard } = app.page;
  const search = app.dialog.getByRole("combobox", { name: "Via" });
  for (const typed of ["town 1", "Tow"]) {
    await keyboard.type(typed);
    await keyboard.press("Tab");
  }
  await expectInvalid(search);
  await search.press("Escape");
  await keyboard.press("Tab");
  await keyboard.type("Town 12");
  await keyboard.press("Control+Enter");
  expect((await app.answerTo(app.call)).content).toEqual({ from: "Town 1", via: ["Town 2"], to: "Town 12" });
});

test("taking back a checkbox or a choice that has a default shows that default", async () => {
  const notify = { type: "boolean", title: "Notify", default: true };
  const app = await asked(form({ notify, seat: { title: "Seat", enum: ["Aisle", "Window"], default: "Aisle" } }));
  const box = app.dialog.getByRole("checkbox", { name: "Notify" });
  expect(await app.dialog.getByRole("button", { name: /^(Clear|Reset)/ }).count()).toBe(0);
  await box.uncheck();
  await app.button("Reset Notify").click();
  await app.dialog.getByRole("radio", { name: "Window" }).check();
  await app.button("Reset Seat").click();
  expect([await box.isChecked(), await app.dialog.getByRole("radio", { name: "Aisle" }).isChecked()]).toEqual([
    true,
    true,
  ]);
  expect(await app.submit()).toEqual({ notify: true, seat: "Aisle" });
});

test("in German, 3.141 shows its reading, and notes and limits use the comma, also after a reload", async () => {
  const rate = { type: "number", title: "Rate", default: 1.125, maximum: 2.125 };
  const app = await asked(form({ sum: { type: "number", title: "Sum" }, rate }), { locale: "de-DE" });
  await app.page.keyboard.type("3.141");
  await app.textbox("Rate").fill("");
  for (const reloads of [true, false]) {
    await described(app.textbox("Sum")).toContain("Read as 3141");
    await described(app.textbox("Rate")).toMatch(/up to 2,125.*the default applies: 1,125/);
    if (reloads) await app.page.reload();
  }
  await app.ready();
  expect(await app.submit()).toEqual({ sum: 3141, rate: 1.125 });
});

test("two pasted lines do not become one number, and a line break at the end of a secret is named", async () => {
  const app = await asked(form({ sum: { type: "integer", title: "Sum" }, api_key: { type: "string" } }));
  await app.paste("100\n200\n");
  await app.page.keyboard.press("Tab");
  await expectInvalid(app.textbox("Sum"));
  await app.paste("hunter2\n");
  await app.dialog.getByText("This ends with a line break, which is sent too").waitFor();
  await app.textbox("Sum").fill("");
  await app.paste("100\r\n");
  expect(await app.submit()).toEqual({ sum: 100, api_key: "hunter2\n" });
});

test("a very long text is edited a part at a time, is selected as a whole, and is sent whole", async () => {
  const lines = Array.from({ length: 20_000 }, (_, i) => `Line ${i} 😀\r\n`);
  const whole = lines.join("");
  const app = await asked(form({ text: { type: "string", title: "Text", default: whole } }));
  const [{ keyboard }, box] = [app.page, app.textbox("Text")];
  const copied = () => expect.poll(() => app.page.evaluate(() => navigator.clipboard.readText()));
  expect(await box.inputValue()).toBe(lines.slice(0, 250).join("").replaceAll("\r", ""));

  for (const key of ["ControlOrMeta+a", "ControlOrMeta+c"]) await keyboard.press(key);
  await copied().toBe(whole);
  await keyboard.press("x");
  expect([await box.inputValue(), await app.button("Next part of Text").count()]).toEqual(["x", 0]);
  await keyboard.press("ControlOrMeta+z");

  await app.button("Next part of Text").click();
  await box.press("a");
  await keyboard.press("Control+End");
  await app.paste("z".repeat(60_000));
  await keyboard.press("!");
  const edited = `${lines.with(250, `a${lines[250]}`).join("")}${"z".repeat(60_000)}!`;
  expect((await app.submit()).text === edited).toBe(true);
});
