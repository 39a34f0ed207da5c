// Secrets in the real window.
import { expect, test } from "vitest";
import { nodeServer } from "../ui/bridge.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { until } from "./harness/processes.mjs";
import { expectText } from "./harness/steps.mjs";

async function importServers(desktop) {
  const { command, args } = nodeServer("blabbing.mjs");
  const mcpServers = {
    orders: {
      command,
      args: [...args, "--api-key", "made-up-key", "postgres://ann:made-up@db.example/orders"],
      env: { REGION: "eu-north-1" },
    },
    tracker: { url: "http://127.0.0.1:1/s/Zq5x7Lm2Pv9aaQ1/mcp", headers: { "X-Team": "blue" }, disabled: true },
  };
  desktop.write("home/.cursor/mcp.json", JSON.stringify({ mcpServers }));
  const app = await desktop.launch();
  await app.page.click("button", "Import from another app");
  await app.page.find("heading", "Choose the servers");
  await app.page.click("button", "Continue");
  await expectText(app, "stay in mcp.json as plain text");
  return app;
}

test.for(["light", "dark"])("each value is listed before it is saved, and a key is replaced (%s)", async (theme) => {
  const app = await importServers(await startDesktop({ theme, keyring: true }));
  await app.screenshot(`values-${theme}`);
  expect(await app.page.text()).not.toMatch(/made-up|Zq5x/);
  await app.page.click("button", "Approve and add");
  await expectText(app, "Connected");
  await app.page.click("button", "Edit orders");
  await app.page.click("button", "Replace secret api-key");
  await app.type("renewed");
  await expectText(app, "Stored in the keyring");
  await app.screenshot(`named-secrets-${theme}`);
  await app.press("Return");
  await app.page.find("button", "Edit orders");
});

test("with no keyring, closing asks before it loses a secret", async () => {
  const app = await importServers(await startDesktop());
  await app.page.click("button", "Approve and add");
  await expectText(app, "held in memory only");
  await app.close();
  const search = () => app.xdotool("search", "--onlyvisible", "--name", "^Quit Midcall\\?$").catch(() => "");
  await app.xdotool("windowactivate", "--sync", await until("the confirmation", search), "key", "Return");
  expect(await app.program.ended()).toEqual({ code: 0, signal: null });
});
