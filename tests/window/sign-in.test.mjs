// The real window signs in to oidc-provider through real Chromium, and GNOME Keyring holds the token.
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesHolding } from "../ui/keyring.support.mjs";
import { decide, openTab, startProtected } from "../ui/sign-in.support.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { notingBrowser } from "./harness/panels.mjs";
import { startTool } from "./harness/servers.mjs";
import { expectText, questionReady } from "./harness/steps.mjs";

test("a sign-in lasts through a restart and an expired token, steps up in mid-call, and ends with Sign out", async () => {
  const notes = await startProtected();
  const desktop = await startDesktop({ keyring: true });
  const { BROWSER, links } = notingBrowser(desktop);
  const env = { BROWSER };
  // Every entry of one profile has this service.
  const id = createHash("sha256")
    .update(join(realpathSync(desktop.folder), "profile"))
    .digest("hex");
  const keyring = () => desktop.run("secret-tool", ["search", "--all", "service", `midcall-${id.slice(0, 12)}`]);
  let app = await desktop.launch({ servers: { notes: { url: notes.url } }, env });
  const first = app;

  async function signIn(count) {
    await questionReady(app);
    await app.screenshot(`sign-in-${count}`);
    await app.page.click("button", /^Sign in$/);
    await expect.poll(links).toHaveLength(count);
    const tab = await openTab(links().at(-1));
    await tab.getByLabel("User").fill("grace");
    expect(await decide(tab, "Allow")).toBe("You are signed in");
  }

  await app.page.click("button", "notes Sign in");
  await app.page.click("button", "Sign in to notes");
  await signIn(1);
  await expectText(app, "Signed in at 127.0.0.1");
  await app.screenshot("signed-in");
  const [access, refresh] = (await notes.seen()).secrets;
  expect(await keyring()).toMatch(new RegExp(`${access}.*${refresh}`, "s"));

  await app.stop();
  await notes.control("expireTokens");
  app = await desktop.launch({ env });
  await startTool(app, "notes", "write_note");
  await signIn(2);
  await expect.poll(notes.seen).toMatchObject({ ran: ["write_note"], refreshes: 1, signIns: 2 });

  await app.page.click("button", "Settings");
  await expectText(app, "notes:write");
  const logs = [first, app].map(({ program }) => program.stdout + program.stderr).join();
  for (const secret of (await notes.seen()).secrets) {
    expect([filesHolding(desktop.folder, secret), logs.includes(secret)]).toEqual([[], false]);
  }

  await app.page.click("button", "Sign out of notes");
  await expectText(app, "Needs sign-in");
  expect([await keyring(), (await notes.seen()).revoked[0]]).toEqual(["", "refresh_token"]);
});

test("the demo calendar is still signed in after a restart, and stays signed out after Sign out", async () => {
  const desktop = await startDesktop({ keyring: true });
  const { BROWSER, links } = notingBrowser(desktop);
  let app = await desktop.launch({ env: { BROWSER } });
  async function restart() {
    await app.stop();
    app = await desktop.launch({ env: { BROWSER } });
    await app.page.click("button", "Settings");
  }
  await app.page.click("button", "Settings");
  await app.page.click("button", "Try signing in");
  await questionReady(app);
  await app.page.click("button", /^Sign in$/);
  await expect.poll(links).toHaveLength(1);
  await decide(await openTab(links()[0]), "Allow");
  await expectText(app, "2 tools");

  await restart();
  await expectText(app, "2 tools");
  await app.page.click("button", "Sign out of demo-calendar");
  await expectText(app, "Needs sign-in");
  await restart();
  await expectText(app, "Needs sign-in");
});
