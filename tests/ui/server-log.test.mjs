// A server's live log in the window.
import { expect, test } from "vitest";
import { EXITING_SERVER, goToSettings, runTool, shown } from "./app.steps.mjs";
import { nodeServer, openApp } from "./harness.mjs";

test("the log follows a flood, is filtered by kind, and holds still once it is scrolled", async () => {
  const lab = { ...nodeServer("verbatim.mjs"), protocol: "2025-11-25" };
  const app = await openApp({ servers: { lab, dead: EXITING_SERVER } });
  const { page } = app;
  const log = page.getByRole("log");
  const toEnd = () => log.evaluate((view) => Math.round(view.scrollHeight - view.scrollTop - view.clientHeight));
  await runTool(page, "flood");
  await page.getByRole("button", { name: "Log of lab" }).click();
  await shown(log).toContain("a stray print");
  await shown(log).not.toContain("tools/call");
  await page.getByRole("button", { name: "Frames" }).click();
  await shown(log).toContain("tools/call");
  await page.getByRole("button", { name: "Stderr" }).click();
  await shown(log).not.toContain("a stray print");
  await page.getByRole("button", { name: "Stderr" }).click();
  expect(await app.axeViolations()).toEqual([]);

  await runTool(page, "flood", { lines: "5000" });
  await shown(log).toMatch(/^Older lines were dropped.*line 4999\s+the cause/s);
  await shown(log).not.toContain("line 3999");
  await expect.poll(toEnd).toBe(0);
  await log.evaluate((view) => view.scrollTo(0, 0));
  await page.getByRole("button", { name: "Follow" }).waitFor();
  await page.keyboard.press("F5");
  await shown(log).toContain("The server was restarted.");
  expect(await log.evaluate((view) => view.scrollTop)).toBe(0);
  await page.getByRole("button", { name: "Follow" }).click();
  await expect.poll(toEnd).toBe(0);
  await page.getByRole("button", { name: "Clear log" }).click();
  await shown(log).not.toContain("the cause");

  await goToSettings(page, "Servers");
  await page.getByRole("button", { name: "Log dead" }).click();
  await shown(log).toMatch(/Error: no database at \.\/notes\.db.*The server exited with status 3/s);
  expect(await app.axeViolations()).toEqual([]);
});
