// A real local model plans a trip in the real window, from an empty Chat screen.
import { afterAll, beforeAll, expect, test } from "vitest";
import { startDesktop } from "../window/harness/desktop.mjs";
import { notingBrowser } from "../window/harness/panels.mjs";
import { DEMO } from "../window/harness/servers.mjs";
import { expectFocus, expectText, questionReady } from "../window/harness/steps.mjs";
import { startSmol } from "./smol.mjs";

let model;
beforeAll(async () => {
  model = await startSmol();
});
afterAll(() => model?.stop());

test("SmolLM2 calls the demo, uses the form's answer, and saves the trip through the link", async () => {
  const desktop = await startDesktop();
  const { BROWSER, links } = notingBrowser(desktop);
  const app = await desktop.launch({ servers: { demo: DEMO }, env: { BROWSER } });
  const { page } = app;
  const slowly = (read) => expect.poll(read, { timeout: 400_000, interval: 1000 });
  const isIdleOrAsking = async () => (await page.all("button", /^(Retry|Decline)$/)).length > 0;
  const lastReply = () =>
    page.evaluate(() => [...document.querySelectorAll(".chat-reply .markdown")].at(-1)?.textContent);

  await page.click("button", "Chat");
  await page.click("button", "Add a local model");
  await expectFocus(app, "Service");
  await app.press("Down", "Down");
  await page.click("textbox", "Address");
  await app.press("ctrl+a");
  await app.type(model.url);
  await page.click("button", "List models");
  await page.find("button", "Type a name");
  await page.click("button", "Test");
  await slowly(() => page.text()).toContain("It works.");
  await page.click("button", "Save");
  await page.click("button", "Go to Chat");

  async function say(message, tool) {
    await page.click("textbox", "Message");
    await app.type(message);
    await app.press("Return");
    await page.find("button", "Stop");
    await slowly(isIdleOrAsking).toBe(true);
    await expectText(app, `wants to run ${tool}`);
    await questionReady(app);
    await page.click("button", /^Run$/);
  }

  await say("Plan a trip to Japan", "plan_trip");
  await page.click("radio", "Osaka");
  if ((await page.all("checkbox", "Hiking")).length > 0) await page.click("checkbox", "Hiking");
  await app.screenshot("model-form");
  await questionReady(app);
  await page.click("button", "Submit");
  await page.find("heading", "Your trip to Osaka, Japan");
  await slowly(isIdleOrAsking).toBe(true);
  expect(await lastReply()).toContain("Osaka");

  await say("Save it to my calendar", "save_to_calendar");
  await page.find("button", "Open in browser");
  await questionReady(app);
  await page.click("button", "Open in browser");
  await expect.poll(links).toHaveLength(1);
  await fetch(links()[0], { method: "POST", body: new URLSearchParams({ decision: "allow" }) });
  const proceed = await page.find("button", "Continue");
  await expect.poll(() => proceed.property("ariaDisabled")).not.toBe("true");
  await proceed.click();
  await page.find("heading", "Saved to your calendar");
  await slowly(isIdleOrAsking).toBe(true);
  await app.screenshot("model-saved");
  expect(await lastReply()).toMatch(/saved|calendar/i);
});
