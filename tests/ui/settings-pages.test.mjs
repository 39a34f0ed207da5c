// Moving between the pages of Settings: where each link lands, and what is still there on coming back.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { EXITING_SERVER, goTo, goToSettings, shown } from "./app.steps.mjs";
import { expectFocus } from "./dialog.support.mjs";
import { nodeServer, openApp, scripted } from "./harness.mjs";
import { openWith } from "./import.support.mjs";
import { openInstaller, sample, startRegistry } from "./install.support.mjs";
import { BOOKING, KEPT, openMemoryLab, WINDOW_FOR_TWO } from "./memory.support.mjs";

const expectPage = (page, name) =>
  expect.poll(() => page.getByRole("heading", { level: 2 }).allTextContents()).toEqual([name]);

/** By way of another page and of another screen. */
async function leaveAndReturn(page, name) {
  await goToSettings(page, "Log");
  await expectPage(page, "Log");
  await goTo(page, "Questions");
  await goToSettings(page, name);
}

test("Settings starts on Servers, shows one page at a time, and keeps its page through a reload", async () => {
  const { page } = await openApp();
  const pages = page.getByRole("navigation", { name: "Settings" });
  await goTo(page, "Settings");
  await expectPage(page, "Servers");
  await pages.getByRole("button", { name: "Servers" }).focus();
  for (const name of ["AI apps", "Chat", "Panels", "Memory", "Desktop", "Log"]) {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await expectPage(page, name);
    await shown(pages.locator("[aria-current]")).toBe(name);
  }
  await page.reload();
  await expectPage(page, "Log");
});

test("each link on the first screen lands on its own page, whichever was shown last", async () => {
  const { page } = await openApp();
  for (const [link, name] of [
    ["Connect an AI app", "AI apps"],
    ["Add a server", "Servers"],
    ["Import from another app", "Servers"],
  ]) {
    await goToSettings(page, "Log");
    await goTo(page, "Tools");
    await page.getByRole("button", { name: link }).click();
    await expectPage(page, name);
  }
  await page.getByRole("region", { name: "Import" }).waitFor();
});

test("the links to servers land on Servers", async () => {
  const { page } = await openApp({ servers: { notes: EXITING_SERVER } });
  await goToSettings(page, "Log");
  await page.getByRole("navigation", { name: "Servers" }).getByRole("button", { name: "notes" }).click();
  await expectFocus(page.getByRole("listitem", { name: "notes" }));

  await goToSettings(page, "Log");
  await goTo(page, "Tools");
  await page.getByRole("button", { name: "Manage servers" }).click();
  await expectPage(page, "Servers");
});

test("with no server to offer, AI apps leads to the box that adds one", async () => {
  const { page } = await openApp();
  await goToSettings(page, "AI apps");
  await page.getByRole("button", { name: "Add a server" }).click();
  await expectFocus(page.getByRole("textbox", { name: "Add a server" }));
});

test("a pasted command, a server's edit and a pack's path are kept", async () => {
  const { page } = await openApp({ servers: { lab: scripted() } });
  const field = (name) => page.getByRole("textbox", { name, exact: true });
  await goTo(page, "Settings");
  await field("Add a server").fill("npx half");
  await page.getByRole("button", { name: "Edit lab" }).click();
  await field("Name").fill("workshop");
  await goToSettings(page, "Panels");
  await field("Path of a pack").fill("/packs/sea");

  await leaveAndReturn(page, "Servers");
  expect([await field("Add a server").inputValue(), await field("Name").inputValue()]).toEqual([
    "npx half",
    "workshop",
  ]);
  await goToSettings(page, "Panels");
  expect(await field("Path of a pack").inputValue()).toBe("/packs/sea");
});

test("a search of the registry and an install from it are kept, and the next install starts empty", async () => {
  const registry = await startRegistry([sample("server.json")]);
  const { page, button, flow } = await openInstaller({ config: JSON.stringify({ registry: { url: registry.url } }) });
  const name = flow.getByRole("textbox", { name: "Name in Midcall" });
  await goTo(page, "Settings");
  await page.getByText("Find a server in the MCP registry").click();
  await page.getByLabel("Search the registry").fill("example");
  await button("Search").click();
  await button("Install").waitFor();
  await leaveAndReturn(page, "Servers");
  expect([await page.getByLabel("Search the registry").inputValue(), registry.requests.length]).toEqual(["example", 1]);

  await button("Install").click();
  await name.fill("forecast");
  await leaveAndReturn(page, "Servers");
  expect(await name.inputValue()).toBe("forecast");

  await button("Back").click();
  await button("Install").click();
  expect(await name.inputValue()).toBe("weather");
});

test("the ticks of an AI app that is being connected are kept until Cancel", async () => {
  const mcpServers = { lab: scripted(), left: { command: "left" } };
  const { page, button } = await openWith({ ".cursor/mcp.json": { mcpServers } });
  const tick = page.getByRole("checkbox", { name: /^left/ });
  await goToSettings(page, "AI apps");
  await button("Connect").click();
  await tick.uncheck();
  await leaveAndReturn(page, "AI apps");
  expect(await tick.isChecked()).toBe(false);

  await button("Cancel").click();
  await button("Connect").click();
  expect(await tick.isChecked()).toBe(true);
});

test("a review's prompt is saved when a shortcut leaves the page", async () => {
  const tracker = { ...nodeServer("tracker.mjs"), gateway: true, review: { create_issue: ["title"] } };
  const { page, configPath } = await openApp({ servers: { tracker } });
  const prompt = page.getByRole("textbox", { name: "Prompt for title" });
  await goToSettings(page, "AI apps");
  await page.getByText("Review before running: 2 of 2 tools").click();
  await prompt.fill("Is it clear?");
  await page.keyboard.press("ControlOrMeta+1");
  await expect
    .poll(() => JSON.parse(readFileSync(configPath, "utf8")).mcpServers.tracker.review)
    .toEqual({ create_issue: [{ title: "Is it clear?" }] });
  await goTo(page, "Settings");
  await expect.poll(() => prompt.inputValue()).toBe("Is it clear?");
});

test("Memory keeps its filters and an edit, which can then be saved", async () => {
  const app = await openMemoryLab();
  const { page } = app;
  const [search, travellers] = ["Search memory", "Travellers"].map((name) => page.getByRole("textbox", { name }));
  const server = page.getByRole("combobox", { name: "Answers to" });
  await app.teach(BOOKING, WINDOW_FOR_TWO, KEPT);
  await goToSettings(page, "Memory");
  await search.fill("travel");
  await server.selectOption("lab");
  await page.getByRole("button", { name: "Edit Travellers: 2" }).click();
  await travellers.fill("5");

  await leaveAndReturn(page, "Memory");
  expect(await Promise.all([search, server, travellers].map((it) => it.inputValue()))).toEqual(["travel", "lab", "5"]);
  await page.getByRole("button", { name: "Save" }).click();
  await expect.poll(app.remembered).toContain("forGood: 5");
});
