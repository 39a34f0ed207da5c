// The controls in the real window, whose engine has its own dates and numbers.
import { expect, test } from "vitest";
import { startApp } from "./harness/desktop.mjs";
import { scripted, startTool } from "./harness/servers.mjs";
import { expectText, questionReady } from "./harness/steps.mjs";

const WEI = "123456789012345678901234567890";
const properties = {
  at: { type: "string", format: "date-time", title: "Starts" },
  wei: { type: "integer", title: "Amount", default: "WEI" },
  notify: { type: "boolean", title: "Notify the team", default: true },
  city: { title: "City", enum: ["Bern", "Bonn", "Graz", "Linz", "Wien", "Zürich"], default: "Bern" },
};
const request = JSON.stringify({ message: "A few details", requestedSchema: { type: "object", properties } });

test.for(["light", "dark"])("half-made answers are stopped and long numbers show whole, in %s", async (theme) => {
  const app = await startApp({ theme, servers: { lab: scripted() }, env: { TZ: "Europe/Berlin" } });
  const { page } = app;
  await startTool(app, "lab", "ask", { request: request.replace('"WEI"', WEI) });
  await questionReady(app);
  await app.type("032820270230");
  await app.press("Return");
  await expectText(app, "This time does not exist");
  await app.type("1031");
  await page.click("checkbox", "Notify the team");
  await page.click("combobox", "City");
  await app.type("zur");
  await page.click("button", "Submit");
  await expectText(app, "This time happens twice");
  await expectText(app, "Pick an option from the list");
  const amount = await page.find("textbox", "Amount");
  expect(await amount.evaluate((box) => [box.value, box.scrollWidth <= box.clientWidth])).toEqual([WEI, true]);
  await app.screenshot(`controls-${theme}`);

  await page.click("radio", "Second time");
  await page.click("option", "Zürich");
  await page.click("button", "Submit");
  await page.click("option", /^ask /);
  await expectText(app, '"at": "2027-10-31T01:30:00Z"');
});
