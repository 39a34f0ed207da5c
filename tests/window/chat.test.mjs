// Chat in the real window. The pictures go to target/screenshots.
import { join } from "node:path";
import { expect, test } from "vitest";
import { calling, isProposal, startModel } from "../ui/chat.support.mjs";
import { ROOT } from "./harness/app.mjs";
import { pressGuarded } from "./harness/apps.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { expectInPanel, notingBrowser } from "./harness/panels.mjs";
import { DEMO } from "./harness/servers.mjs";
import { expectFocus, expectText, questionReady } from "./harness/steps.mjs";

const SUMMARY =
  "Your five days in **Kyoto** are planned:\n\n1. Nishiki Market for lunch\n2. Fushimi Inari at dawn\n\nShall I save it?";
const FIXTURES = [
  { match: { predicate: isProposal }, response: { content: '{"city": "kyoto", "interests": ["food"]}' } },
  { match: { toolResultContains: "Saved to" }, response: { content: "It is in your calendar." } },
  { match: { userMessage: "Save it" }, response: calling("demo__save_to_calendar", { event: "Five days in Kyoto" }) },
  { match: { userMessage: "Again" }, response: { error: { message: "Incorrect API key provided." }, status: 401 } },
  { match: { toolResultContains: "Kyoto" }, response: { content: SUMMARY } },
  {
    match: { model: "small-model" },
    response: calling("demo__plan_trip", { destination: "Japan", start_date: "2027-04-02", end_date: "2027-04-06" }),
  },
];

test.for(["light", "dark"])("a trip is planned and saved in a conversation, in %s", async (theme) => {
  const [model, desktop] = [await startModel(FIXTURES), await startDesktop({ theme })];
  const { BROWSER, links } = notingBrowser(desktop);
  const app = await desktop.launch({ servers: { demo: DEMO }, env: { BROWSER } });
  const { page } = app;
  const picture = (name) => app.screenshot(`chat-${name}-${theme}`);
  async function say(text) {
    await expectFocus(app, "Message");
    await app.type(text);
    await app.press("Return");
  }
  async function press(name) {
    const button = await page.find("button", name);
    await expect.poll(() => button.property("ariaDisabled")).not.toBe("true");
    await button.click();
  }

  // Tall enough for the manual's picture to show the message above the form.
  await app.xdotool("windowsize", "--sync", app.window, "1100", "780");
  await page.click("button", "Chat");
  await page.find("heading", "Let a model use your tools");
  await picture("empty");
  await page.click("button", "Add a local model");
  await page.click("textbox", "Address");
  await app.press("ctrl+a");
  await app.type(model.url);
  await page.click("textbox", "Model");
  await app.type("small-model");
  await page.click("button", "Test");
  await expectText(app, "It works.");
  await picture("editor");
  await page.click("button", "Save");
  await page.find("button", "Edit Ollama");
  await picture("settings");
  await page.click("button", "Go to Chat");
  await page.click("button", /^\d+ tools$/);
  await picture("tools");
  await page.click("button", "Close");
  await picture("new");

  await page.click("textbox", "Message");
  await say("Plan a 5-day trip to Kyoto from 2 April. I love food.");
  await questionReady(app);
  await picture("review");
  await press(/^Run$/);
  await page.find("button", "Use suggestions");
  await questionReady(app);
  await picture("form");
  await app.press("ctrl+u", "ctrl+Return");
  await expectText(app, "Shall I save it?");
  await page.find("button", "Retry");
  await picture("reply");

  await say("Save it to my calendar");
  await press(/^Run$/);
  await press("Open in browser");
  await expect.poll(links).toHaveLength(1);
  await fetch(links()[0], { method: "POST", body: new URLSearchParams({ decision: "allow" }) });
  await press("Continue");
  await expectText(app, "It is in your calendar.");
  await page.find("button", "Retry");
  expect(await page.all("button", "Latest")).toEqual([]);
  await say("Again");
  await expectText(app, "The key is missing or was refused");
  await app.xdotool("windowsize", app.window, "720", "520");
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(720);
  await picture("smallest");
  expect(
    await page.evaluate(
      () => document.querySelector(".chat").scrollWidth - document.querySelector(".chat").clientWidth,
    ),
  ).toBe(0);
});

test.for(["light", "dark"])("a tool's own page shows in its call and at full size, in %s", async (theme) => {
  const model = await startModel([
    { match: { hasToolResult: true }, response: { content: "Move the sliders to try a plan." } },
    { match: { userMessage: "budget" }, response: calling("budget__get-budget-data") },
  ]);
  const program = join(ROOT, "tests/node_modules/@modelcontextprotocol/server-budget-allocator/dist/index.js");
  const mcpServers = { budget: { command: process.execPath, args: [program, "--stdio"] } };
  const desktop = await startDesktop({ theme });
  desktop.write("profile/mcp.json", JSON.stringify({ mcpServers, chat: { local: model.entry() } }));
  const app = await desktop.launch();
  const { page } = app;
  await page.click("button", "Chat");
  await page.click("textbox", "Message");
  await app.type("Show the budget");
  await app.press("Return");
  await pressGuarded(app, /^Run$/);
  await page.find("button", "Retry");
  await pressGuarded(app, /^Allow$/);
  await expectInPanel(app, "Marketing");
  await app.screenshot(`chat-app-${theme}`);
  await page.click("button", "Full size");
  const width = () => page.evaluate(() => document.querySelector(".app-box").offsetWidth - innerWidth);
  await expect.poll(width).toBe(0);
  await app.screenshot(`chat-app-full-${theme}`);
});
