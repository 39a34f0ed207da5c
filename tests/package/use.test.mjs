// What a new user does first, with nothing of the checkout's in the environment.
import { existsSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../window/harness/app.mjs";
import { startDesktop } from "../window/harness/desktop.mjs";
import * as steps from "../window/harness/steps.mjs";
import { BIN, InstalledApp } from "./installed.mjs";

/** As from a launcher: the system's PATH, and the profile in its usual place under a new home folder. */
const BARE = { PATH: "/usr/bin:/bin", MIDCALL_HOME: undefined };

const launch = (desktop) => desktop.launch({ kind: InstalledApp, env: BARE });

test("the installed app answers the demo's question", async () => {
  const app = await launch(await startDesktop());
  expect(readlinkSync(`/proc/${app.pid}/exe`)).toBe(join(BIN, "midcall-desktop"));
  await steps.openTripForm(app);
  await steps.fillTripForm(app);
  await app.screenshot("installed-demo");
  await app.page.click("button", "Submit");
  await steps.expectText(app, "2 April 2027 to 9 April 2027, 7 nights");
});

test("it finds npx through the login shell, and answers that server's question", async () => {
  const desktop = await startDesktop();
  // Like a version manager's, this npx is on the PATH of the login shell alone.
  const [npx, used] = [join(dirname(process.execPath), "npx"), join(desktop.folder, "npx-was-used")];
  desktop.write("home/node/npx", `#!/bin/sh\ntouch '${used}'\nexec '${npx}' "$@"\n`, { mode: 0o755 });
  desktop.write("home/.profile", `export PATH="$HOME/node:${dirname(process.execPath)}:$PATH"\n`);
  desktop.write("home/.npmrc", "offline=true\nupdate-notifier=false\n");
  symlinkSync(join(ROOT, "tests/node_modules"), join(desktop.home, "node_modules"));
  const app = await launch(desktop);

  await app.page.click("button", "Settings");
  await app.page.click("textbox", "Add a server");
  await app.type("npx -y @modelcontextprotocol/server-everything");
  for (const button of ["Continue", "Approve"]) await app.page.click("button", button);
  await steps.expectText(app, "Connected");
  expect(existsSync(used)).toBe(true);

  await steps.runTool(app, "trigger-elicitation-request", "Trigger Elicitation Request");
  await steps.questionReady(app);
  await steps.expectFocus(app, "String");
  await app.type("Grace Hopper");
  await app.page.click("button", "Submit");
  await steps.expectText(app, "Name: Grace Hopper");
});

test("the command line is beside the app, and is the same version", async () => {
  const desktop = await startDesktop();
  const version = async (name) => (await desktop.run(join(BIN, name), ["--version"])).replace(`${name} `, "");
  expect(await version("midcall")).toMatch(/^\d+\.\d+\.\d+/);
  expect(await version("midcall")).toBe(await version("midcall-desktop"));

  desktop.env.MIDCALL_HOME = join(desktop.folder, "profile");
  desktop.write("profile/mcp.json", JSON.stringify({ mcpServers: { demo: { command: "midcall", args: ["demo"] } } }));
  expect(await desktop.run(join(BIN, "midcall"), ["tools", "demo"])).toContain("plan_trip");
});
