import { expect, test } from "vitest";
import { asked, descriptionOf, expectFocus, expectInvalid, form } from "./dialog.support.mjs";

const date = (title, rest) => ({ type: "string", format: "date", title, ...rest });
const dateTime = (title, rest) => date(title, { format: "date-time", ...rest });
const PACIFIC = { timezone: "America/Los_Angeles" };
const BERLIN = { locale: "de-DE", timezone: "Europe/Berlin" };

function segmentsOf(app, name) {
  const segments = app.dialog.getByRole("group", { name, exact: true }).getByRole("spinbutton");
  return segments.evaluateAll((inputs) => inputs.map((input) => input.value).join(" "));
}

test("31 February and half a date are stopped at the field, as typed", async () => {
  const app = await asked(form({ start: date("Start"), end: date("End") }));
  await app.page.keyboard.type("02312027");
  await app.segment("End, month").click();
  await expectInvalid(app.segment("Start, day"));
  expect(await descriptionOf(app.segment("Start, day"))).toMatch(/February|28/);
  expect(await segmentsOf(app, "Start")).toBe("02 31 2027");

  await app.page.keyboard.type("4\n");
  await expectInvalid(app.segment("End, day"));
  await expectFocus(app.segment("Start, month"));
  await app.page.keyboard.press("ArrowUp");
  await app.segment("End, month").click();
  await app.page.keyboard.press("Backspace");
  expect(await app.submit()).toEqual({ start: "2027-03-31" });
});

test("dates do not move west of Greenwich, whether typed, pasted, picked or left as they came", async () => {
  const newYear = { default: "2027-01-01" };
  const fields = {
    typed: date("Typed"),
    pasted: date("Pasted"),
    picked: date("Picked", newYear),
    kept: date("Kept", newYear),
  };
  const app = await asked(form(fields), PACIFIC);
  const { keyboard } = app.page;
  expect(await segmentsOf(app, "Kept")).toBe("01 01 2027");
  await keyboard.type("1/2/2027");
  await app.segment("Pasted, day").click();
  await app.paste("2027-12-31");

  await app.button("Calendar for Picked").click();
  await expectFocus(app.page.getByRole("button", { name: /January 1, 2027/ }));
  expect(await app.axeViolations()).toEqual([]);
  await keyboard.press("Escape");
  await expectFocus(app.button("Calendar for Picked"));
  await keyboard.press("Enter");
  await expectFocus(app.page.getByRole("button", { name: /January 1, 2027/ }));
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expectFocus(app.button("Calendar for Picked"));
  await app.button("Calendar for Typed").click();
  await app.page.getByRole("button", { name: /January 3, 2027/ }).click();
  expect(await app.submit()).toEqual({
    typed: "2027-01-03",
    pasted: "2027-12-31",
    picked: "2027-01-08",
    kept: "2027-01-01",
  });
});

test("a time is typed on the local 12-hour clock and sent in UTC, summer and winter", async () => {
  const kept = dateTime("Kept", { default: "2027-01-01T02:30:15Z" });
  const app = await asked(form({ a: dateTime("Summer"), b: dateTime("Winter"), c: dateTime("Army"), kept }), PACIFIC);
  expect(await segmentsOf(app, "Kept")).toBe("12 31 2026 06 30 15 PM");
  await app.page.keyboard.type("7/4/2027 2:30 p");
  await app.segment("Winter, month").click();
  await app.page.keyboard.type("010520271205");
  await app.segment("Army, month").click();
  await app.page.keyboard.type("010520271745");
  expect(await segmentsOf(app, "Army")).toBe("01 05 2027 05 45 PM");
  expect(await app.submit()).toEqual({
    a: "2027-07-04T21:30:00Z",
    b: "2027-01-05T08:05:00Z",
    c: "2027-01-06T01:45:00Z",
    kept: "2027-01-01T02:30:15Z",
  });
});

test("in German the day comes first and the clock has 24 hours", async () => {
  const app = await asked(form({ day: date("Tag"), at: dateTime("Beginn") }), { locale: "de-DE", ...PACIFIC });
  await expectFocus(app.segment("Tag, day"));
  await app.page.keyboard.type("2.4.2027");
  await app.segment("Beginn, day").click();
  await app.page.keyboard.type("24.12.2027 23:15");
  expect(await segmentsOf(app, "Beginn")).toBe("24 12 2027 23 15");
  expect(await app.submit()).toEqual({ day: "2027-04-02", at: "2027-12-25T07:15:00Z" });
});

test("a locale with another calendar still types Gregorian dates", async () => {
  const app = await asked(form({ day: date("Day", { default: "2027-04-02" }) }), { locale: "th-TH" });
  expect(await segmentsOf(app, "Day")).toBe("02 04 2027");
  await app.button("Calendar for Day").click();
  await app.page.getByRole("grid").getByText("15", { exact: true }).click();
  expect(await app.submit()).toEqual({ day: "2027-04-15" });
});

test("a time that the clocks skip is an error", async () => {
  const app = await asked(form({ at: dateTime("Beginn") }), BERLIN);
  await app.page.keyboard.type("28.3.2027 02:30\n");
  await expectInvalid(app.segment("Beginn, hour"));
  expect(await descriptionOf(app.segment("Beginn, hour"))).toContain("does not exist");
  await app.segment("Beginn, hour").click();
  await app.page.keyboard.type("03");
  expect(await app.submit()).toEqual({ at: "2027-03-28T01:30:00Z" });
});

test("a time that the clocks repeat needs a choice, which outlasts a reload", async () => {
  const kept = dateTime("Ende", { default: "2027-10-31T01:45:00Z" });
  const app = await asked(form({ at: dateTime("Beginn"), kept }), BERLIN);
  const which = (field, name) => app.dialog.getByRole("radiogroup", { name: field }).getByRole("radio", { name });
  expect(await which("Ende", "Second").isChecked()).toBe(true);
  await app.page.keyboard.type("31.10.2027 02:30\n");
  await app.dialog.getByText("This time happens twice").waitFor();
  expect(await app.axeViolations()).toEqual([]);
  await which("Beginn", "Second time (UTC+01:00)").check();
  await app.segment("Ende, minute").click();
  await app.page.keyboard.type("50");
  await expect.poll(async () => JSON.stringify((await app.waiting())[0].body.draft)).toMatch(/\[3600].*"50"/);
  await app.page.reload();
  await app.ready();
  expect(await which("Beginn", "Second").isChecked()).toBe(true);
  expect(await app.submit()).toEqual({ at: "2027-10-31T01:30:00Z", kept: "2027-10-31T01:50:00Z" });
});

test("a paste is taken whole or refused, and an old time keeps the seconds of its offset", async () => {
  const app = await asked(form({ a: dateTime("Fein"), b: dateTime("Alt") }), BERLIN);
  await app.paste("morgen");
  await app.dialog.getByRole("alert").getByText("That was not pasted").waitFor();
  await app.paste("2027-01-05T10:00:00.250Z");
  await expect.poll(() => descriptionOf(app.segment("Fein, day"))).toContain('Sent as "2027-01-05T10:00:00.250Z"');
  await app.segment("Alt, day").click();
  await app.paste("0050-06-01 12:00");
  expect(await app.submit()).toEqual({ a: "2027-01-05T10:00:00.250Z", b: "0050-06-01T11:06:32Z" });
});
