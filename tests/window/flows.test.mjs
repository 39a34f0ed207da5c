// The main flows, by mouse and keyboard in the real window.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./harness/app.mjs";
import { startApp, startDesktop } from "./harness/desktop.mjs";
import { isAlive } from "./harness/processes.mjs";
import { scripted, startTool } from "./harness/servers.mjs";
import { expectFocus, expectText, fillTripForm, openTripForm, questionReady, runTool } from "./harness/steps.mjs";

const COMMAND = "npx -y @modelcontextprotocol/server-everything";

test("add a server, approve it, run a tool, answer its question and see the result", async () => {
  // npx finds the package in the folder that the app starts in.
  const desktop = await startDesktop();
  symlinkSync(join(ROOT, "tests/node_modules"), join(desktop.home, "node_modules"));
  desktop.write("home/.npmrc", "offline=true\nupdate-notifier=false\n");
  const app = await desktop.launch();
  const { page } = app;

  await page.click("button", "Settings");
  await page.click("textbox", "Add a server");
  await app.type(COMMAND);
  await page.click("button", "Continue");
  expect(await (await page.find("region", "Approval")).text()).toContain(COMMAND);
  expect(app.children().filter(({ name }) => /^(npm|npx|node)/.test(name))).toEqual([]);
  await page.click("button", "Approve");
  await expectText(app, "Connected");
  expect(readFileSync(join(desktop.folder, "profile/mcp.json"), "utf8")).toContain("server-everything");

  await runTool(app, "trigger-elicitation-request", "Trigger Elicitation Request");
  await questionReady(app);
  await expectFocus(app, "String");
  await app.type("Ada Lovelace");
  await page.click("checkbox", "Boolean");
  await page.click("textbox", "String with email format");
  await app.type("ada@example.com");
  await page.click("spinbutton", "String with date format, month");
  await app.type("12101815");
  await page.click("radio", "Wonder Woman");
  await page.click("button", "Submit");

  await expectText(app, "User provided the requested information");
  const result = await page.text();
  for (const part of ["Name: Ada Lovelace", "terms: true", "ada@example.com", "1815-12-10", "Integer: 42", "hero-3"]) {
    expect(result).toContain(part);
  }
  expect(await page.all("dialog")).toEqual([]);
});

test("two clicks reach the demo's form, and the keyboard answers it", async () => {
  const app = await startApp({ env: { TZ: "America/Los_Angeles" } });
  await app.page.evaluate(() => {
    window.blocked = [];
    addEventListener("securitypolicyviolation", (event) => window.blocked.push(event.effectiveDirective));
  });
  await openTripForm(app);
  await fillTripForm(app);
  await app.press("ctrl+Return");

  await app.page.find("heading", "Your trip to Kyoto, Japan");
  const result = await app.page.text();
  expect(result).toContain("2 April 2027 to 9 April 2027, 7 nights");
  expect(result).toMatch(/Food:.*Culture:/s);
  expect(result).not.toContain("Hiking:");
  expect(await app.page.evaluate(() => window.blocked)).toEqual([]);
});

test("a reload keeps the queue, the draft and the connection", async () => {
  const app = await startApp({ servers: { notes: scripted() } });
  const { page } = app;
  const requestedSchema = { type: "object", properties: { note: { type: "string", title: "Note" } } };
  const ask = (message) => startTool(app, "notes", "ask", { request: JSON.stringify({ message, requestedSchema }) });
  await ask("The first question");
  await expectFocus(app, "Note");
  await ask("The second question");
  await expectText(app, "2 waiting");
  await app.type("half a thou");
  const server = app.children().filter(({ name }) => /^(node|MainThread)/.test(name));
  expect(server).toHaveLength(1);

  await app.reload();
  await questionReady(app);
  expect(await (await page.find("dialog")).text()).toContain("2 waiting");
  expect(await (await page.find("textbox", "Note")).property("value")).toBe("half a thou");
  await expectFocus(app, "Note");
  await app.press("End");
  await app.type("ght");
  await app.press("Return");

  await page.find("dialog");
  await expect.poll(() => page.text()).not.toContain("2 waiting");
  await expectText(app, "The second question");
  await page.click("button", "Later");
  await app.press("ctrl+k");
  await page.click("option", /^ask\b(?!_)/);
  await expectText(app, "half a thought");
  expect(server.filter(isAlive)).toHaveLength(1);
});
