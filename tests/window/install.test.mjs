// A bundle's update and removal, in the real window.
import { expect, test } from "vitest";
import { bundle, sample } from "../ui/install.support.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { expectText } from "./harness/steps.mjs";

async function paste(app, path) {
  await app.page.click("textbox", "Add a server");
  await app.type(path);
  await app.press("Return");
}

test.for(["light", "dark"])("a bundle is updated, and removed without its data (%s)", async (theme) => {
  const desktop = await startDesktop({ theme });
  const user_config = { ...sample("manifest.json").user_config, key: { title: "Access key", sensitive: true } };
  const release = (version) => desktop.write(`${version}.mcpb`, bundle({ version, user_config }));
  const app = await desktop.launch();
  await app.page.click("button", "Settings");
  await paste(app, release("1.0.0"));
  await expectText(app, "Most results");
  await app.page.click("button", "Continue");
  await app.page.click("button", "Approve and add");
  await expectText(app, "Connected");

  await paste(app, release("2.0.0"));
  await expectText(app, "Data that is kept: started.json");
  await app.screenshot(`bundle-update-${theme}`);
  await app.page.click("button", "Continue");
  await app.page.click("button", "Approve and update");
  await app.page.find("textbox", "Add a server");

  await app.page.click("button", "Remove notes");
  await expectText(app, "It has data in its folder: started.json");
  await app.screenshot(`bundle-remove-${theme}`);
  await app.page.click("button", /^Remove$/);
  await expect.poll(() => app.page.text()).not.toContain("Connected");
  await paste(app, release("3.0.0"));
  await expectText(app, "the data that was kept when notes was removed");
});
