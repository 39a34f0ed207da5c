// Undo, and selections in a text that is shown in parts. WebKit has its own ways with both.
import { expect, test } from "vitest";
import { startApp } from "./harness/desktop.mjs";
import { scripted, startTool } from "./harness/servers.mjs";
import { expectText, questionReady } from "./harness/steps.mjs";

const LONG = Array.from({ length: 3000 }, (_, line) => `Zeile ${line}\r\n`).join("");
const properties = { short: { type: "string" }, long: { type: "string", default: LONG } };
const request = JSON.stringify({ message: "Edit these", requestedSchema: { type: "object", properties } });

test("Undo stays in its field, and a selection takes in the parts that it reaches", async () => {
  const app = await startApp({ servers: { lab: scripted() } });
  const { page } = app;
  const textIn = async (name) => (await page.find("textbox", name)).property("value");
  const parts = () => page.evaluate(() => document.querySelector(".text-parts select")?.length ?? 1);
  await startTool(app, "lab", "ask", { request });
  await questionReady(app);
  await app.type("Ida");
  await app.press("ctrl+z");
  expect(await textIn("short")).toBe("");
  await app.press("ctrl+shift+z");
  expect(await textIn("short")).toBe("Ida");

  await app.press("Tab", "ctrl+z");
  expect(await textIn("short")).toBe("Ida");
  await app.press("ctrl+Home", "ctrl+a", "BackSpace");
  expect([await textIn("long"), await parts()]).toEqual(["", 1]);
  await app.press("ctrl+z");
  expect(await parts()).toBe(12);

  await app.press("ctrl+Home", "Down", "ctrl+shift+End");
  await expectText(app, "All later parts are selected too.");
  await app.press("BackSpace");
  expect([await textIn("long"), await parts()]).toEqual(["Zeile 0\n", 1]);
  await app.press("ctrl+z", "ctrl+End");

  const windows = async () =>
    (await app.xdotool("search", "--onlyvisible", "--pid", String(app.program.child.pid))).split("\n");
  await app.xdotool("key", "Menu");
  await expect.poll(windows, { message: "the context menu opens" }).not.toHaveLength(1);
  // The letter of Select All.
  await app.xdotool("key", "a");
  await expectText(app, "All parts are selected.");
  await app.type("neu");
  await page.click("button", "Submit");
  await page.click("option", /^ask\b/);
  await expectText(app, '"long": "neu"');
});
