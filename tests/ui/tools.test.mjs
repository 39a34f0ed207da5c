// Finding items and running them.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { goTo, openTool, runTool, shown } from "./app.steps.mjs";
import { nodeServer, openApp, scripted } from "./harness.mjs";

const LONG = { steps: "600", stepMs: "100" };

describe("the list", () => {
  test("search spans servers and kinds, and the keyboard alone runs what it finds", async () => {
    const { page } = await openApp({ servers: { first: scripted(), second: scripted() } });
    await page.getByRole("group", { name: "second" }).waitFor();
    await page.getByRole("group", { name: "first" }).waitFor();
    await page.keyboard.press("Control+k");
    await page.keyboard.type("NOTE");
    for (const name of ["first", "second"]) {
      await shown(page.getByRole("group", { name })).toMatch(/First note.*Any note/s);
    }

    await page.keyboard.press("Control+k");
    await page.keyboard.type("greet");
    await expect.poll(() => page.getByRole("option").count()).toBe(2);
    await page.keyboard.press("ArrowDown");
    await shown(page.getByRole("region", { name: "Details" })).toContain("Prompt from second");
    await page.keyboard.press("Enter");
    await page.locator("input:focus:not([role=combobox])").waitFor();
    await page.keyboard.type("Ada");
    await page.keyboard.press("Enter");
    await shown(page.getByRole("article")).toMatch(/User\s+Say hello to Ada\./);
  });

  test("a name outranks a description, and no match says what to do", async () => {
    const { page } = await openApp({ servers: { lab: scripted() } });
    await page.getByRole("listbox").waitFor();
    await page.getByRole("combobox").fill("reply");
    await shown(page.getByRole("listbox")).toContain("break_stream");
    await shown(page.getByRole("option", { selected: true })).toMatch(/^reply/);
    await page.getByRole("combobox").fill("zebra crossing");
    await page.getByRole("button", { name: "Clear search" }).click();
    await shown(page.getByRole("option", { selected: true })).toMatch(/^reply/);
  });

  test("thousands of tools in many pages are all there, and few are drawn", async () => {
    const { page, snapshot } = await openApp({
      servers: { big: scripted("--extra-tools", "5000", "--page-size", "400") },
    });
    // Each kind is listed by itself.
    const items = async () => (await snapshot()).catalogs[0]?.items ?? [];
    await expect.poll(async () => new Set((await items()).map(({ kind }) => kind)).size).toBe(4);
    await page
      .locator(`[aria-setsize="${(await items()).length}"]`)
      .first()
      .waitFor();
    await page.getByRole("listbox").press("End");
    await shown(page.getByRole("option", { selected: true })).toContain("Any note");
    await page.getByRole("option", { name: "extra_4999" }).waitFor();
    expect(await page.getByRole("option").count()).toBeLessThan(100);
    await shown(await runTool(page, "extra_2500")).toContain("extra 2500");
  });

  test.for(["2025", "2026"])("a tool that appears is listed without disturbing typing, in %s", async (era) => {
    const { page, startTool } = await openApp({ servers: { lab: scripted("--era", era) } });
    await openTool(page, "add_tool");
    const name = page.getByRole("textbox", { name: /^name/ });
    await name.fill("half");
    await startTool("lab", "add_tool", { name: "add_tool_two" });
    await page.getByRole("option", { name: /^add_tool_two/ }).waitFor();
    await page.keyboard.type("way");
    expect(await name.inputValue()).toBe("halfway");
  });

  test("a destructive tool is marked", async () => {
    const { page } = await openApp();
    await page.getByRole("button", { name: "Try the demo" }).click();
    await page.getByRole("heading", { name: "Plan a trip" }).waitFor();
    await openTool(page, "Delete old files");
    await shown(page.getByRole("region", { name: "Details" })).toContain("Destructive");
  });
});

describe("calls", () => {
  test("a wrong argument is stopped at its field", async () => {
    const { page, snapshot } = await openApp({ servers: { lab: scripted() } });
    await runTool(page, "slow", { steps: "many" });
    await page.locator('input:focus[aria-invalid="true"]').waitFor();
    expect((await snapshot()).calls).toEqual([]);
  });

  test("a double click or a held Enter runs once", async () => {
    const { page, snapshot } = await openApp({ servers: { lab: scripted() } });
    await openTool(page, "slow");
    const run = page.getByRole("button", { name: "Run", exact: true });
    await run.dblclick({ delay: 80 });
    await shown(page.getByRole("article").first()).toContain("finished");
    expect((await snapshot()).calls).toHaveLength(1);

    await run.focus();
    await page.keyboard.down("Enter");
    await page.getByText("finished").nth(1).waitFor();
    await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    expect((await snapshot()).calls).toHaveLength(2);
  });

  test("progress shows, and Stop ends the call", async () => {
    const { page } = await openApp({ servers: { lab: scripted() } });
    const call = await runTool(page, "slow", LONG);
    await expect.poll(() => call.getByRole("progressbar").evaluate((bar) => bar.value)).toBeGreaterThan(2);
    await shown(call).toMatch(/\b[1-9]\d* s ·.*Step \d+\s+\d+ of 600/s);
    await call.getByRole("button", { name: "Stop" }).click();
    await shown(call.getByRole("status")).toBe("Stopped");
    await call.getByRole("button", { name: "Dismiss" }).click();
    await call.waitFor({ state: "detached" });
  });

  test("calls run side by side, newest first, and stay findable from other tools", async () => {
    const { page } = await openApp({ servers: { lab: scripted() } });
    const states = () => page.getByRole("article").getByRole("status").allInnerTexts();
    await shown(await runTool(page, "slow", LONG)).toContain("Step");
    const quick = await runTool(page, "slow", { steps: "1" });
    await expect.poll(states).toEqual(["Done", "Running"]);
    await quick.getByRole("button", { name: "Run again" }).click();
    await expect.poll(states).toEqual(["Done", "Done", "Running"]);

    await openTool(page, "huge");
    await page.getByRole("region", { name: "Also running" }).getByRole("button", { name: "slow" }).click();
    await expect.poll(states).toEqual(["Done", "Done", "Running"]);
  });

  test("a call whose server crashes stays, with the cause", async () => {
    const { page } = await openApp({ servers: { lab: scripted() } });
    await shown(await runTool(page, "crash")).toMatch(/^Failed.*status 9/s);
  });

  test("a disabled server's tool says so, and keeps its results", async () => {
    const { page } = await openApp({ servers: { lab: scripted() } });
    await shown(await runTool(page, "slow")).toContain("finished");
    await goTo(page, "Settings");
    await page.getByRole("button", { name: "Disable lab" }).click();
    await goTo(page, "Tools");
    await shown(page.getByRole("region", { name: "Details" })).toMatch(/lab is disabled.*finished/s);
  });

  test("one button switches a server's protocol and runs the tool again", async () => {
    const { page, configPath } = await openApp({ servers: { parcels: nodeServer("ts_server2.mjs") } });
    const call = await runTool(page, "pushed");
    await call.getByRole("button", { name: "Switch parcels to 2025-11-25 and run again" }).click();
    await shown(page.getByRole("dialog")).toContain("Describe the parcel.");
    expect(JSON.parse(readFileSync(configPath, "utf8")).mcpServers.parcels.protocol).toBe("2025-11-25");
  });
});
