import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packFolder, puppetWith } from "../packs/support.mjs";
import { goToSettings } from "./app.steps.mjs";
import { openLab } from "./dialog.support.mjs";
import { openWithPack, panelOf, WITH_SCHEMA } from "./panel.support.mjs";

function panelsOf({ page }) {
  const section = page.getByRole("region", { name: "Panels" });
  return {
    section,
    press: (name) => section.getByRole("button", { name, exact: true }).click(),
    confirm: (name) => page.getByRole("alertdialog").getByRole("button", { name }).click(),
    async install(path) {
      await section.getByRole("textbox").fill(path);
      await page.keyboard.press("Enter");
    },
  };
}

test("install, a refused update, an update, a conflict, disabling and removal", async () => {
  const app = await openLab();
  await goToSettings(app.page, "Panels");
  const { section, press, confirm, install } = panelsOf(app);
  const row = section.getByRole("listitem", { name: "Puppet" });
  await install("puppet.zip");
  await section.getByText("Give the full path").waitFor();
  await install(`"${packFolder("puppet")}"`);
  await section.getByText("Installed Puppet 1.0.0.").waitFor();

  await install(puppetWith({ version: "2.0.0", entry: "../panel.html" }));
  await section.getByText('"entry" leaves the pack').waitFor();
  expect(await row.textContent()).toContain("1.0.0");
  await install(puppetWith({ version: "2.0.0" }));
  await confirm("Update");
  await row.getByText("2.0.0").waitFor();

  writeFileSync(join(app.home, "chosen.json"), JSON.stringify([puppetWith({ id: "rival", name: "Rival" })]));
  await press("Choose a folder…");
  const conflict = section.getByText("Puppet (puppet) and Rival (rival) each claim");
  await conflict.waitFor();
  expect(await app.axeViolations()).toEqual([]);
  await press("Disable Rival");
  await conflict.waitFor({ state: "detached" });
  await press("Remove Puppet");
  await confirm("Remove");
  await row.waitFor({ state: "detached" });
  expect(await section.getByRole("button", { name: /^Remove/ }).count()).toBe(1);
});

test("a refusal is remembered, and can be changed in Settings while the question waits", async () => {
  const app = await openWithPack({ allowed: false });
  await app.start(WITH_SCHEMA);
  await app.button("Don’t allow").click();
  await app.dialog.getByText("You did not allow the pack “Puppet” for this server.").waitFor();
  await app.button("Panel settings").click();

  const row = panelsOf(app).section.getByRole("listitem", { name: "Puppet" });
  await row.getByText("Not allowed for any server yet").click();
  const access = row.getByRole("combobox", { name: "Use for lab" });
  expect(await access.inputValue()).toBe("refused");
  expect(await app.axeViolations()).toEqual([]);
  await access.selectOption("Allowed");
  await row.getByText("Allowed for lab").waitFor();
  await app.page.getByRole("button", { name: /^Questions/ }).click();
  await app.page
    .getByRole("main")
    .getByRole("button", { name: /Who are you/ })
    .click();
  await panelOf(app);
});
