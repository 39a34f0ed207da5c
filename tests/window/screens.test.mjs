// Walks through every screen in both themes. The pictures go to target/screenshots, for a person to look at and for
// `cargo xtask screenshots` to keep.
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { startApp } from "./harness/desktop.mjs";
import { OFFERED_DEMO, openTool, scripted, startTool } from "./harness/servers.mjs";
import {
  expectFocus,
  expectText,
  fillTripForm,
  openSettingsPage,
  openTripForm,
  questionReady,
  runTool,
} from "./harness/steps.mjs";

const THEMES = ["light", "dark"];
const BROKEN = { command: "sh", args: ["-c", "echo 'Error: TRACKER_TOKEN is not set' >&2; exit 1"] };

/** Checks that the screen has the system's theme and does not scroll sideways, and takes its picture. */
async function inspect(app, name, theme) {
  const seen = await app.page.evaluate(() => {
    const [red] = getComputedStyle(document.body).backgroundColor.match(/[\d.]+/g);
    return { theme: red > 128 ? "light" : "dark", overflow: document.documentElement.scrollWidth - innerWidth };
  });
  await app.screenshot(`${name}-${theme}`);
  expect(seen, name).toEqual({ theme, overflow: 0 });
}

test.for(THEMES)("the demo's screens are %s when the system is", async (theme) => {
  const app = await startApp({ theme });
  const { page } = app;
  await page.find("heading", "Welcome");
  await inspect(app, "welcome", theme);

  await openTripForm(app);
  await fillTripForm(app);
  await inspect(app, "trip-form", theme);
  await page.click("button", "Submit");
  await page.find("heading", "Your trip to Kyoto");
  await inspect(app, "result", theme);

  await runTool(app, "configure_service", "Configure");
  await questionReady(app);
  await page.click("button", "Submit");
  await inspect(app, "form-errors", theme);
  await page.click("button", "Later");
  await page.click("button", "Questions");
  await page.find("heading", "Questions");
  await inspect(app, "questions", theme);
});

test.for(THEMES)("memory and the log are %s when the system is", async (theme) => {
  const app = await startApp({
    theme,
    servers: { notes: { command: "no-such-program" }, tracker: { timeout: "soon" } },
  });
  await app.page.click("button", "Settings");
  await expectText(app, "The command no-such-program was not found");
  await openSettingsPage(app, "Memory");
  await expectText(app, "Nothing is remembered");
  await inspect(app, "memory", theme);
  await openSettingsPage(app, "Log");
  await expectText(app, "notes is not connected");
  await inspect(app, "log", theme);
});

test.for(THEMES)("settings and the queue are %s when the system is", async (theme) => {
  const app = await startApp({ theme, servers: { calendar: scripted(), tracker: BROKEN } });
  const { page } = app;
  await page.click("button", "Settings");
  await expectText(app, "Connected");
  await page.click("textbox", "Add a server");
  await inspect(app, "settings", theme);
  await app.type("npx -y @modelcontextprotocol/server-everything");
  await app.press("Return");
  await page.find("region", "Approval");
  await inspect(app, "approval", theme);

  const ask = (request) => startTool(app, "calendar", "ask", { request: JSON.stringify(request) });
  const properties = {
    title: { type: "string", title: "Title", default: "Planning" },
    starts: { type: "string", title: "Starts", format: "date-time" },
    guests: { type: "integer", title: "Guests", minimum: 1, maximum: 20 },
    room: { type: "string", title: "Room", enum: ["Ash", "Birch", "Cedar", "Elm", "Oak", "Pine"] },
    notes: { type: "string", title: "Notes", default: "Agenda:\n1. Dates\n2. Budget" },
  };
  await ask({ message: "Check the meeting", requestedSchema: { type: "object", properties } });
  await questionReady(app);
  await ask({ mode: "url", message: "Connect your calendar", url: "https://login.calendar.example/connect?flow=a1" });
  await expectText(app, "2 waiting");
  await page.click("button", "Calendar for Starts");
  await page.find("dialog", "Calendar for Starts");
  await inspect(app, "queue", theme);
  await app.press("Escape");

  await page.click("option", /calendar\.example/);
  await page.find("button", "Open in browser");
  await app.xdotool("windowsize", app.window, "720", "520");
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(720);
  await inspect(app, "link-smallest", theme);
});

test.for(THEMES)("a review and its settings are %s when the system is", async (theme) => {
  const app = await startApp({ theme, servers: { tracker: OFFERED_DEMO } });
  const { page, desktop } = app;
  await openSettingsPage(app, "AI apps");
  const agent = await connectAgent({ env: { ...desktop.env, MIDCALL_HOME: join(desktop.folder, "profile") } });
  await agent.listed("tracker__create_issue");
  await expectText(app, "Cursor");
  await inspect(app, "agents", theme);
  await (await page.find("region", "AI apps")).evaluate((section) =>
    section.querySelector(".agents-reviews summary").click(),
  );
  await (await page.find("textbox", "Prompt for body")).evaluate((field) => field.scrollIntoView({ block: "center" }));
  await inspect(app, "agents-reviews", theme);

  await page.click("button", "Questions");
  const body = "Steps:\n1. Open a new file\n2. Press Save\n\nThe window closes.";
  agent.call("tracker__create_issue", { owner: "acme", repo: "editor", title: "Crash when saving", body });
  await questionReady(app);
  await app.press("End");
  await app.type(" an empty file");
  await page.find("button", "Undo");
  await inspect(app, "review", theme);
});

test.for(THEMES)("the smallest window holds Settings and each way out of a question, in %s", async (theme) => {
  const servers = { files: scripted("--era", "2025"), shop: scripted() };
  const app = await startApp({ theme, servers, env: { BROWSER: "true" } });
  const { page, desktop } = app;
  await app.xdotool("windowsize", app.window, "720", "520");
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(720);
  for (const name of ["Servers", "AI apps", "Panels", "Memory", "Desktop", "Log"]) {
    await openSettingsPage(app, name);
    await inspect(app, `smallest-${name.toLowerCase().replace(" ", "-")}`, theme);
  }
  await page.click("button", "Questions");
  async function ask(message, value, faults) {
    const requestedSchema = { type: "object", properties: { value }, required: ["value"] };
    await startTool(app, "files", "ask", { request: JSON.stringify({ message, requestedSchema }), ...faults });
    await questionReady(app);
  }

  await ask("Delete 3 files in notes?", { type: "boolean" });
  await page.click("button", /^More$/);
  await expectFocus(app, "Decline");
  await app.press("Escape");
  await expectFocus(app, "More");
  await app.press("Return", "Down");
  await expectFocus(app, "Cancel");
  await inspect(app, "smallest-yes-or-no", theme);
  await app.press("Return");
  await expectText(app, "Cancelled");

  await ask("Name the backup", { type: "string", title: "Name" }, { cancelOn: join(desktop.folder, "cue") });
  await app.type("Spring");
  // The host takes requests in order, so it has the draft once it has replied to this.
  await openTool(app, "files", "ask");
  desktop.write("cue", "");
  await expectText(app, "Your draft is kept");
  await inspect(app, "smallest-timed-out", theme);
  await page.click("button", "Dismiss");

  const params = { mode: "url", message: "Connect your account", url: "https://login.shop.example/connect" };
  const round = { resultType: "input_required", inputRequests: { page: { method: "elicitation/create", params } } };
  await startTool(app, "shop", "reply", { result: JSON.stringify(round) });
  for (const name of ["Open in browser", "Continue"]) {
    const button = await page.find("button", name);
    await expect.poll(() => button.property("ariaDisabled")).not.toBe("true");
    await button.click();
  }
  await expectText(app, "This page is not finished yet");
  await inspect(app, "smallest-unfinished", theme);
});
