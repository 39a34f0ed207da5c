// Several calls of the reference server wait at once, and it does not say which asks what.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./harness/app.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { until } from "./harness/processes.mjs";
import { openTool } from "./harness/servers.mjs";
import { expectFocus, questionReady, runTool } from "./harness/steps.mjs";

const TOOL = "trigger-elicitation-request";

test("of three waiting calls, the newest is answered, the middle one stopped and the oldest declined", async () => {
  const desktop = await startDesktop();
  symlinkSync(join(ROOT, "tests/node_modules"), join(desktop.home, "node_modules"));
  desktop.write("home/.npmrc", "offline=true\nupdate-notifier=false\n");
  const everything = { command: "npx", args: ["-y", "@modelcontextprotocol/server-everything"], cwd: desktop.home };
  desktop.write("profile/mcp.json", JSON.stringify({ mcpServers: { everything } }));
  const app = await desktop.launch();
  const { page } = app;
  const card = (call) =>
    page.evaluate((id) => document.querySelector(`[aria-label^="Call ${id} of"]`).textContent, call);

  async function pressOnCard(call, name) {
    const onCard = await until(`${name} on call ${call}`, async () => {
      for (const button of await page.all("button", name)) {
        const label = await button.evaluate((element) => element.closest("article")?.ariaLabel);
        if (label?.startsWith(`Call ${call} of`)) return button;
      }
    });
    await onCard.click();
  }

  await openTool(app, "everything", TOOL);
  await runTool(app, TOOL, "Trigger Elicitation Request");
  for (const call of [1, 2, 3]) {
    if (call > 1) await page.click("button", /^Run$/);
    await questionReady(app);
    await page.click("button", "Later");
  }

  await pressOnCard(3, "Answer");
  await questionReady(app);
  await expectFocus(app, "String");
  await app.type("The newest");
  await page.click("button", "Submit");
  await expect.poll(() => card(3)).toContain("Name: The newest");

  await pressOnCard(2, "Stop");
  await expect.poll(() => card(2)).toContain("Stopped");
  await pressOnCard(1, "Answer");
  await questionReady(app);
  await page.click("button", /^Decline$/);
  await expect.poll(() => card(1)).toContain("User declined");

  await page.click("button", "Questions");
  const outcomes = () =>
    page.evaluate(() => [...document.querySelectorAll(".questions-outcome")].map((it) => it.textContent));
  await expect.poll(outcomes).toEqual(["Declined", "Withdrawn", "Answered"]);
  expect(await page.text()).toContain("Nothing is waiting");
});
