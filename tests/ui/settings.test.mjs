// Adding and managing servers.
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EXITING_SERVER, goTo, runTool, shown } from "./app.steps.mjs";
import { openApp, scripted, scriptedOverHttp } from "./harness.mjs";

const lineOf = ({ command, args }) => [command, ...args].map((word) => `'${word}'`).join(" ");

async function openSettings(options) {
  const app = await openApp(options);
  const { page, configPath } = app;
  await goTo(page, "Settings");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (name) => page.getByRole("textbox", { name, exact: true });
  return {
    ...app,
    button,
    field,
    approval: page.getByRole("region", { name: "Approval" }),
    row: (name) => page.getByRole("listitem", { name, exact: true }),
    saved: () => (existsSync(configPath) ? JSON.parse(readFileSync(configPath, "utf8")).mcpServers : {}),
    async paste(text) {
      await field("Add a server").fill(text);
      await button("Continue").click();
    },
  };
}

describe("adding", () => {
  test("the demo is offered until it is there, whatever the servers are called", async () => {
    const { button, row } = await openSettings({ servers: { demo: scripted() } });
    await button("Try the demo").click();
    await button("Run").waitFor();
    await button("Settings").click();
    await row("demo").waitFor();
    expect(await button("Try the demo").count()).toBe(0);
  });

  test("a command is shown whole, and runs only once it is approved", async () => {
    const { page, home, paste, approval, button, row, saved } = await openSettings();
    const log = join(home, `${"long-".repeat(40)}.log`);
    const entry = scripted("--log", log);
    await paste(lineOf(entry));
    await shown(approval).toContain("runs on your computer with your permissions");
    await shown(approval).toContain(log);

    await page.keyboard.press("Enter");
    await page.keyboard.press("Enter");
    await page.getByRole("region", { name: "Approval" }).and(page.locator(":focus")).waitFor();
    expect([saved(), existsSync(log)]).toEqual([{}, false]);

    await button("Approve and add").click();
    await shown(row("scripted")).toMatch(/Connected.*\d+ tools, 1 prompt, 2 resources · Protocol 2026-07-28/s);
    expect([saved(), existsSync(log)]).toEqual([{ scripted: entry }, true]);
    await row("scripted")
      .getByRole("button", { name: /\d+ tools/ })
      .click();
    await page.getByRole("option", { selected: true }).waitFor();
  });

  test("the approval follows what is typed", async () => {
    const { paste, approval, button, field, row, saved } = await openSettings();
    await paste(lineOf(scripted()));
    await field("Name").fill("lab");
    await field("Command").fill(lineOf(scripted("--era", "2025")));
    await shown(approval).toContain("--era 2025");
    await button("Approve and add").click();
    await shown(row("lab")).toContain("Protocol 2025-11-25");
    expect(saved()).toEqual({ lab: scripted("--era", "2025") });
  });

  test("a URL takes headers and needs no approval", async () => {
    const url = await scriptedOverHttp();
    const { page, paste, button, field, row, saved } = await openSettings();
    await paste(url);
    await field("Name").fill("remote");
    await page.getByText("Headers, protocol and timeout").click();
    await button("Add header").click();
    await page.keyboard.type("X-Team");
    await page.keyboard.press("Tab");
    await page.keyboard.type("blue");
    await button("Add").click();
    await shown(row("remote")).toContain("Connected");
    expect(saved()).toEqual({ remote: { url, headers: { "X-Team": "blue" } } });
  });

  test("another app's JSON adds several servers, less those left out", async () => {
    const kept = {
      local: { ...scripted(), env: { MODE: "fast" }, note: "mine" },
      remote: { url: await scriptedOverHttp() },
    };
    const { paste, approval, button, row, saved } = await openSettings();
    await paste(JSON.stringify({ mcpServers: { ...kept, extra: scripted("--banner") } }, null, 2));
    await shown(approval).toMatch(/MODE=fast.*--banner/s);
    await button("Leave out extra").click();
    await shown(approval).not.toContain("--banner");
    await button("Approve and add").click();
    await shown(row("local")).toContain("Connected");
    await shown(row("remote")).toContain("Connected");
    expect(saved()).toEqual(kept);
  });

  test("what is wrong is said at its field, and nothing typed is lost", async () => {
    const { page, paste, button, field } = await openSettings({ servers: { lab: scripted() } });
    const error = page.getByRole("main").getByRole("alert");
    await paste('{"mcpServers": {\n  "a" 1 }}');
    await shown(error).toContain("line 2");

    await paste(lineOf(scripted()));
    await button("Approve and add").waitFor();
    await field("Name").fill("lab");
    await button("Approve and add").click();
    await shown(error).toContain("already a server");
    await field("Name").and(page.locator(":focus")).waitFor();
    await button("Back").click();
    expect(await field("Add a server").inputValue()).toBe(lineOf(scripted()));
  });
});

describe("work in progress", () => {
  const writeByHand = ({ configPath }, mcpServers) => writeFileSync(configPath, JSON.stringify({ mcpServers }));

  test("a new server and an edit are still there after a visit to Tools", async () => {
    const { page, paste, button, field, saved } = await openSettings({ servers: { lab: scripted() } });
    await paste("http://127.0.0.1:1/mcp");
    await field("Name").fill("half");
    await button("Edit lab").click();
    const timeout = page.getByRole("group", { name: "Edit lab" }).getByRole("textbox", { name: "Timeout in seconds" });
    await timeout.fill("45");
    await goTo(page, "Tools");
    await goTo(page, "Settings");
    await button("Save").click();
    await button("Add").click();
    await expect.poll(saved).toEqual({ lab: { ...scripted(), timeout: 45 }, half: { url: "http://127.0.0.1:1/mcp" } });
  });

  test("a conflict with a change by hand is named, and the rest of both is kept", async () => {
    const app = await openSettings({ servers: { lab: scripted() } });
    const { button, field, row, saved, axeViolations } = app;
    await button("Edit lab").click();
    await field("Timeout in seconds").fill("45");
    const byHand = { ...scripted(), timeout: 9, env: { MODE: "slow" } };
    writeByHand(app, { lab: byHand });
    await button("Save").click();
    await shown(row("lab")).toContain("You changed the timeout here");
    expect([saved(), await axeViolations()]).toEqual([{ lab: byHand }, []]);
    await button("Keep my version").click();
    await field("Variable 1 name").waitFor();
    await button("Save").click();
    await expect.poll(saved).toEqual({ lab: { ...byHand, timeout: 45 } });
  });

  test("an edit outlasts its entry", async () => {
    const app = await openSettings({ servers: { lab: { url: "http://127.0.0.1:1/mcp", note: "mine" } } });
    await app.button("Edit lab").click();
    await app.field("Timeout in seconds").fill("45");
    writeByHand(app, {});
    await shown(app.page.getByRole("main")).toContain("lab was removed or renamed");
    await app.button("Add").click();
    await expect.poll(app.saved).toEqual({ lab: { url: "http://127.0.0.1:1/mcp", note: "mine", timeout: 45 } });
  });
});

describe("a server's row", () => {
  test("a relative path asks for a folder", async () => {
    const servers = { lab: scripted("--log", "./frames") };
    const { home, button, row, saved, axeViolations } = await openSettings({ servers });
    await shown(row("lab")).toMatch(/Needs a folder.*Which folder should it run in\?\s+"\.\/frames"/s);
    expect(await axeViolations()).toEqual([]);
    writeFileSync(join(home, "chosen.json"), JSON.stringify([home]));
    await button("Choose folder for lab").click();
    await shown(row("lab")).toContain("Connected");
    expect([saved().lab.cwd, existsSync(join(home, "frames"))]).toEqual([home, true]);
  });

  test("a changed environment or folder needs approval, and reaches the server", async () => {
    const { page, home, approval, button, field, saved } = await openSettings({ servers: { lab: scripted() } });
    await button("Edit lab").click();
    await button("Add variable").click();
    await page.keyboard.type("MODE");
    await page.keyboard.press("Tab");
    await page.keyboard.type("fast");
    await field("Working folder").fill(home);
    await button("Save").click();
    await shown(approval).toContain("MODE=fast");
    expect(saved()).toEqual({ lab: scripted() });
    await button("Approve and save").click();
    await button("Edit lab").waitFor();

    await goTo(page, "Tools");
    const call = await runTool(page, "environment", { name: "MODE" });
    await shown(call).toContain('"value": "fast"');
    await shown(call).toContain(realpathSync(home));
  });

  test("name, protocol and timeout save at once, and a bad timeout does not", async () => {
    const { page, button, field, row, saved } = await openSettings({ servers: { lab: scripted() } });
    await button("Edit lab").click();
    await field("Name").fill("bench");
    await page.getByRole("combobox", { name: "Protocol" }).selectOption("2025-11-25");
    await field("Timeout in seconds").fill("soon");
    await page.keyboard.press("Enter");
    await shown(row("lab").getByRole("alert")).toContain("seconds");
    await field("Timeout in seconds").fill("30");
    await page.keyboard.press("Enter");
    await shown(row("bench")).toContain("Protocol 2025-11-25");
    expect(saved()).toEqual({ bench: { ...scripted(), protocol: "2025-11-25", timeout: 30 } });
  });

  test("disable, enable and restart", async () => {
    const { page, button, row, saved, startTool } = await openSettings({ servers: { lab: scripted() } });
    await button("Disable lab").click();
    await shown(row("lab")).toContain("Disabled");
    expect(saved().lab.enabled).toBe(false);
    await button("Enable lab").click();
    const listing = page.getByRole("button", { name: /\d+ tools/ });
    await shown(listing).toMatch(/1 prompt.*2 resources/s);
    const fresh = await listing.innerText();

    await startTool("lab", "add_tool", { name: "until_restart" });
    await shown(listing).not.toBe(fresh);
    await button("Restart lab").click();
    await shown(listing).toBe(fresh);
  });

  test("removing asks first", async () => {
    const { page, button, row, saved } = await openSettings({ servers: { lab: scripted(), other: scripted() } });
    await button("Remove lab").click();
    await shown(page.getByRole("alertdialog")).toContain("Remove lab?");
    await page.keyboard.press("Escape");
    await button("Remove lab").click();
    expect(Object.keys(saved())).toEqual(["lab", "other"]);
    await button("Remove").click();
    await row("lab").waitFor({ state: "detached" });
    expect(Object.keys(saved())).toEqual(["other"]);
  });

  test("a failure shows its cause and stderr, and the sidebar leads to it", async () => {
    const { page } = await openApp({ servers: { notes: EXITING_SERVER, missing: { command: "no-such-program" } } });
    await page.getByRole("navigation", { name: "Servers" }).getByRole("button", { name: "notes Failed" }).click();
    await shown(page.getByRole("listitem", { name: "notes" })).toMatch(
      /status 3.*error output\s+Error: no database at/s,
    );
    await shown(page.getByRole("listitem", { name: "missing" })).toContain("PATH");
  });

  test("a crashed server counts down and comes back", async () => {
    const { row, startTool } = await openSettings({ servers: { lab: scripted() } });
    await startTool("lab", "crash");
    await shown(row("lab")).toMatch(/out of biscuits.*Trying again/s);
    await shown(row("lab")).toContain("Connected");
  });
});
