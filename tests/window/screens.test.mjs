// Walks through every screen in both themes. The pictures go to target/screenshots, for a person to look at and for
// `cargo xtask screenshots` to keep.
import { expect, test } from "vitest";
import { startApp } from "./harness/desktop.mjs";
import { scripted, startTool } from "./harness/servers.mjs";
import { expectText, fillTripForm, openTripForm, questionReady, runTool } from "./harness/steps.mjs";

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
