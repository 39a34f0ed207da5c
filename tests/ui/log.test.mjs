// The app's log in Settings.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { goToSettings, shown } from "./app.steps.mjs";
import { openApp } from "./harness.mjs";

async function openLogApp(options) {
  const app = await openApp(options);
  const section = app.page.getByRole("region", { name: "Log", exact: true });
  const click = (name) => section.getByRole("button", { name }).click();
  return {
    ...app,
    section,
    click,
    showLog: () => goToSettings(app.page, "Log"),
    path: join(app.home, "midcall.log"),
    lines: section.getByRole("region", { name: "Lines of the log" }).getByRole("paragraph"),
    clipboard: () => app.page.evaluate(() => navigator.clipboard.readText()),
  };
}

test("an empty log says what it is for, and Refresh brings what the host has written since", async () => {
  const app = await openLogApp();
  await app.showLog();
  await shown(app.section).toContain("The log is empty");
  await shown(app.section).toContain(app.path);
  expect(await app.axeViolations()).toEqual([]);

  writeFileSync(app.configPath, JSON.stringify({ mcpServers: { absent: { command: join(app.home, "nothing") } } }));
  await expect.poll(async () => (await app.rpc({ type: "readLog" })).text).toContain("absent is not connected");
  await app.click("Refresh");
  await shown(app.lines.first()).toContain("absent is not connected");
});

test("a full log shows its newest lines first, as plain text, and is copied whole", async () => {
  const app = await openLogApp({ viewport: { width: 360, height: 260 } });
  const numbered = (from) =>
    Array.from({ length: 10_000 }, (_, at) => `line ${from + at} ${"x".repeat(90)}\n`).join("");
  const [older, newer] = [numbered(0), `${numbered(10_000)}<b>last</b> \u202eline\n`];
  writeFileSync(`${app.path}.1`, older);
  writeFileSync(app.path, newer);
  await app.showLog();
  await shown(app.lines.first()).toBe("<b>last</b> ⟨U+202E⟩line");
  expect(await app.lines.count()).toBe(100);
  expect(await app.section.evaluate((node) => node.scrollWidth - node.clientWidth)).toBe(0);
  expect(await app.axeViolations()).toEqual([]);

  await app.click("Show more lines");
  await shown(app.lines.last()).toMatch(/^line 19801 /);
  await app.click("Copy log");
  await expect.poll(async () => (await app.clipboard()) === older + newer).toBe(true);
  await app.click("Copy path of the log");
  await expect.poll(app.clipboard).toBe(app.path);
});

test("a log that cannot be read is named", async () => {
  const app = await openLogApp();
  mkdirSync(app.path);
  await app.showLog();
  await shown(app.section.getByRole("alert")).toContain(`${app.path} cannot be read`);
});
