// Memory across a restart of the real app.
import { expect, test } from "vitest";
import { startDesktop } from "./harness/desktop.mjs";
import { expectFocus, expectText, fillTripForm, openTripForm, questionReady, runTool } from "./harness/steps.mjs";

const PLAN = "2 April 2027 to 9 April 2027";

test("the trip form, asked twice across a restart, takes one keypress the second time, and a similar one two", async () => {
  const desktop = await startDesktop();
  const first = await desktop.launch();
  await openTripForm(first);
  await fillTripForm(first);
  await first.press("Tab", "Tab");
  await expectFocus(first, "Remember these answers for demo");
  await first.press("space");
  await expectText(first, "Filled in next time");
  await first.screenshot("trip-remember-light");
  await first.press("Return");
  await expectText(first, PLAN);
  await first.close();
  expect(await first.program.ended()).toEqual({ code: 0, signal: null });

  const second = await desktop.launch();
  await runTool(second, "plan_trip", "Plan a trip");
  await questionReady(second);
  const summary = await (await second.page.find("group", "Known answers")).text();
  for (const part of ["Remembered", "Where to? Kyoto", "2027-04-02", "2027-04-09", "Food, Culture"]) {
    expect(summary).toContain(part);
  }
  expect(await second.page.text()).not.toContain(PLAN);
  await second.screenshot("trip-remembered-light");

  await second.press("Return");
  await expectText(second, PLAN);
  await expectText(second, "Nishiki Market");
  expect(await second.page.all("dialog")).toEqual([]);

  // Another place makes another question.
  await second.page.click("textbox", "Destination");
  await second.press("ctrl+a");
  await second.type("Rome");
  await second.press("Return");
  await questionReady(second);
  await expectText(second, "Remembered for “A few details for your trip to Japan”");
  await second.screenshot("trip-offered-light");
  await second.press("ctrl+u", "Return");
  await expectText(second, "Your trip to Rome");
  expect(await second.page.all("dialog")).toEqual([]);
});
