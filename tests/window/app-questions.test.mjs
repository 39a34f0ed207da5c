// A server's own page, on the real SDK of MCP Apps, answers its question in the real window.
import { expect, test } from "vitest";
import { appsServer, pressGuarded, showTool } from "./harness/apps.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { clickInPanel, ERAS } from "./harness/panels.mjs";
import { startTool } from "./harness/servers.mjs";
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
