// The steps of a failed connection, the sign-in's settings, and the dialog that offers one, in the real window.
import { expect, test } from "vitest";
import { deployGuarded } from "../servers/authority.mjs";
import { deploy, tool } from "../servers/deployment.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { notingBrowser } from "./harness/panels.mjs";
import { expectText, questionReady } from "./harness/steps.mjs";

test.for(["light", "dark"])("a sign-in that two checks stop gets through with two buttons, in %s", async (theme) => {
  const work = await deployGuarded({
    metadata: () => ({ code_challenge_methods_supported: undefined }),
    authorize: ({ resource }) => resource && { error: "invalid_target" },
  });
  const careless = await deploy({
    results: { "tools/list": () => ({ tools: [tool("search"), { title: "Export" }] }) },
  });
  const servers = { work: { url: work.url, oauth: { clientId: "desk" } }, wiki: { url: careless.url } };
  const desktop = await startDesktop({ theme, keyring: true });
  const { BROWSER, links } = notingBrowser(desktop);
  const app = await desktop.launch({ servers, env: { BROWSER } });
  async function signIn(count) {
    await questionReady(app);
    await app.page.click("button", /^Sign in$/);
    await expect.poll(links).toHaveLength(count);
    await expectText(app, "Waiting for your browser");
    await app.screenshot(`sign-in-waiting-${theme}`);
    await fetch(links().at(-1));
  }

  await app.page.click("button", "Settings");
  await expectText(app, "does not say that it supports PKCE");
  await expectText(app, "It has no name");
  await app.screenshot(`diagnosis-${theme}`);
  await app.page.click("button", "Assume PKCE");
  await signIn(1);
  await expectText(app, "invalid_target");
  await questionReady(app);
  await app.screenshot(`sign-in-stopped-${theme}`);
  // The server's row, behind the dialog, has one too.
  await (await app.page.all("button", "Leave the resource out")).at(-1).click();
  await expect.poll(() => app.page.text()).not.toContain("invalid_target");
  await signIn(2);
  await expectText(app, "Signed in at 127.0.0.1");
  expect(await app.page.text()).not.toContain("no longer");

  await app.page.click("button", "Edit work");
  await expectText(app, "Trusted issuer");
  await app.page.evaluate(() => [...document.querySelectorAll(".entry-more")].at(-1).scrollIntoView());
  await app.screenshot(`sign-in-settings-${theme}`);
});
