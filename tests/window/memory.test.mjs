// Memory across a restart of the real app.
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./harness/app.mjs";
import { startApp, startDesktop } from "./harness/desktop.mjs";
import { scripted, startTool } from "./harness/servers.mjs";
import {
  expectFocus,
  expectText,
  fillTripForm,
  openSettingsPage,
  openTripForm,
  questionReady,
  runTool,
} from "./harness/steps.mjs";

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

test.for(["light", "dark"])(
  "each payee's form names its payee, and typing goes on after a draft, in %s",
  async (theme) => {
    const app = await startApp({
      theme,
      servers: { bank: scripted("--tools", join(ROOT, "tests/servers/scripted/pay.mjs")) },
    });
    const rest = { amount: "120.00", currency: "EUR", due: "2027-02-01", reference: "Miete Februar" };
    await startTool(app, "bank", "pay", { payee: "Anna Müller", ...rest });
    await questionReady(app);
    await app.type("DE02");
    await app.page.click("checkbox", /^Remember/);
    await app.press("Return");
    await expect.poll(() => app.page.all("dialog")).toEqual([]);

    await startTool(app, "bank", "pay", { payee: "Björn Lind", ...rest });
    await questionReady(app);
    await startTool(app, "bank", "pay", { payee: "Chloé Petit", ...rest });
    await expectText(app, "2 waiting");
    await expectText(app, "Remembered for “payee: Anna Müller, ");
    const shown = await app.page.find("region", "This call’s arguments");
    expect(await shown.text()).toContain("Björn Lind");
    expect(await shown.text()).not.toContain("Miete");
    await app.screenshot(`payee-offered-${theme}`);

    await app.press("ctrl+u", "ctrl+a");
    await app.type("SE45");
    await app.page.click("option", /Chloé Petit/);
    await app.page.click("option", /Björn Lind/);
    await expectFocus(app, "Account");
    await app.type(" 5000");
    expect(await (await app.page.focused()).evaluate((field) => field.value)).toBe("SE45 5000");
    await app.page.click("button", "Show 1 more");
    await expectText(app, "Miete Februar");
    await app.page.click("button", /^Always use/);
    await app.screenshot(`payee-always-${theme}`);

    await app.page.click("button", "Later");
    await openSettingsPage(app, "Memory");
    await expectText(app, "payee: Anna Müller");
    await app.screenshot(`payee-memory-${theme}`);
  },
);
