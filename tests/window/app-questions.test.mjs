// A server's own page, on the real SDK of MCP Apps, answers its question in the real window.
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { appsServer, pressGuarded, showTool } from "./harness/apps.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { clickInPanel, ERAS, expectInPanel } from "./harness/panels.mjs";
import { lookAt, startTerminal, windowsOf } from "./harness/prompt.mjs";
import { rpc, startTool } from "./harness/servers.mjs";
import { expectText } from "./harness/steps.mjs";

test.each([
  [ERAS[0], "light"],
  [ERAS[1], "dark"],
])("the page answers, and is still allowed after a restart, in %s", async (protocol, theme) => {
  const desktop = await startDesktop({ theme });
  let app = await desktop.launch({ servers: { lab: { ...appsServer("lab"), protocol } } });
  await showTool(app, "lab", "ask");
  await app.page.find("region", "Permission for an app");
  await app.screenshot(`app-question-consent-${theme}`);
  await pressGuarded(app, /^Allow$/);
  await clickInPanel(app, "button", "Teal");
  await expect.poll(async () => (await app.page.text()).replace(/\s/g, "")).toContain('"content":{"colour":"teal"}');

  await app.stop();
  app = await desktop.launch();
  await startTool(app, "lab", "ask");
  await expect.poll(() => app.page.evaluate(() => document.querySelector(".app-box")?.ariaBusy)).toBe("false");
  await app.screenshot(`app-question-${theme}`);
  await clickInPanel(app, "button", "Plaid");
  await expectText(app, "Its answer was not valid, and was not sent.");
  await app.screenshot(`app-question-form-${theme}`);
});

test("an AI app's question gets its page in the prompt, unless its server is wrapped", async () => {
  const desktop = await startDesktop();
  const lab = appsServer("lab");
  const app = await desktop.launch({ servers: { lab: { ...lab, gateway: true } } });
  await startTerminal(desktop);
  const env = { ...desktop.env, MIDCALL_HOME: join(desktop.folder, "profile") };
  const agent = await connectAgent({ args: ["gateway"], env });
  await agent.listed("lab__ask");
  const result = agent.call("lab__ask", {});
  const main = app.window;
  app.window = await app.program.until("the prompt", windowsOf(desktop).prompt);
  await lookAt(app, "prompt");
  await pressGuarded(app, /^Allow$/);
  await expectInPanel(app, "Teal");
  await app.screenshot("app-question-prompt");
  await clickInPanel(app, "button", "Teal");
  expect((await result).structuredContent).toEqual({ action: "accept", content: { colour: "teal" } });

  app.window = main;
  await lookAt(app, "main");
  const wrapped = await connectAgent({ args: ["wrap", "--name", "lab", "--", lab.command, ...lab.args], env });
  const requestedSchema = { type: "object", properties: { name: { type: "string", title: "Name" } } };
  const request = JSON.stringify({
    message: "Who?",
    requestedSchema,
    _meta: { ui: { resourceUri: "ui://lab/page.html" } },
  });
  const declined = wrapped.call("ask", { request });
  await app.page.find("textbox", "Name");
  await rpc(app, { type: "declineAll", server: "lab" });
  expect((await declined).structuredContent).toEqual({ action: "decline" });
});
