// Activity and the playground in the real window, with the system's own dialog for an export.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startApp } from "./harness/desktop.mjs";
import { chooseInDialog, expectFocus, expectText, fillTripForm, openTripForm } from "./harness/steps.mjs";

test.for([
  ["light", "Export call"],
  ["dark", "Export all"],
])("in %s, the trip shows in Activity, and “%s” writes its file", async ([theme, button]) => {
  const app = await startApp({ theme });
  const { page, desktop } = app;
  await openTripForm(app);
  await fillTripForm(app);
  await page.click("button", "Submit");
  await page.find("heading", "Your trip to Kyoto");

  await app.press("ctrl+3");
  await expectFocus(app, "Search calls");
  await expectText(app, "Answered by you");
  await app.screenshot(`activity-${theme}`);

  const path = join(desktop.home, "trip.jsonl");
  await page.click("button", button);
  await chooseInDialog(app, "Export", path);
  await expectText(app, `Exported to ${path}`);
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).steps.map(({ type }) => type))).toEqual([
    ["started", "question", "ended"],
  ]);
  expect(lines[0]).toContain("Kyoto");

  await page.click("button", "Playground");
  await page.click("button", "Use an example");
  await page.click("textbox", "Name");
  await app.type("Ada");
  await expectText(app, '"name": "Ada"');
  await app.screenshot(`playground-${theme}`);
});
