// Packs from `pack new` and the examples, by mouse and keyboard in the real window.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./harness/app.mjs";
import { startApp, startDesktop } from "./harness/desktop.mjs";
import {
  builtExample,
  clickInPanel,
  ERAS,
  expectInPanel,
  insidePanel,
  midcall,
  newProject,
  notingBrowser,
  pressInPanel,
  startMidcall,
  typeInPanel,
} from "./harness/panels.mjs";
import { DEMO } from "./harness/servers.mjs";
import { chooseInDialog, expectText, openSettingsPage, questionReady, runTool } from "./harness/steps.mjs";

/** One era in each theme, so that the pictures cover both. */
const WAYS = [
  [ERAS[0], "dark"],
  [ERAS[1], "light"],
];

test.each(WAYS)("a pack from `pack new` answers a real SDK server in %s", async (protocol, theme) => {
  const desktop = await startDesktop({ theme });
  const sdk = { command: process.execPath, args: [join(ROOT, "tests/servers/ts_panel.mjs")], protocol };
  const app = await desktop.launch({ servers: { sdk } });
  const project = await newProject(desktop);
  await midcall(desktop, "pack", "build", project);
  await runTool(app, "feedback", "feedback");
  await expectText(app, "needs the pack “my-pack”, which is not installed");
  await app.screenshot(`panel-missing-${theme}`);

  await midcall(desktop, "pack", "install", join(project, "my-pack.zip"), "--yes");
  await app.page.find("region", "Permission for a panel");
  await questionReady(app);
  await app.screenshot(`panel-consent-${theme}`);
  await app.page.click("button", /^Allow$/);
  await clickInPanel(app, "textbox", "Comment");
  await typeInPanel(app, "All went well!");
  await pressInPanel(app, "Return");
  await expectInPanel(app, "12");
  await app.screenshot(`panel-invalid-${theme}`);
  await pressInPanel(app, "ctrl+a");
  await typeInPanel(app, "Went well");
  await pressInPanel(app, "shift+Tab", "Right", "Tab", "Return");
  await expect
    .poll(async () => (await app.page.text()).replace(/\s/g, ""))
    .toContain('{"action":"accept","content":{"rating":4,"comment":"Wentwell"}}');
  await app.page.click("button", "Settings");
  await expectText(app, protocol);
  await openSettingsPage(app, "Panels");
  await expectText(app, "Allowed for sdk");
  await app.page.evaluate(() =>
    Object.assign([...document.querySelectorAll("details")].at(-1), { open: true }).scrollIntoView(),
  );
  await app.screenshot(`panel-settings-${theme}`);
});

test("`pack dev` previews, reloads on save, and shows errors and the answer", async () => {
  const desktop = await startDesktop();
  const project = await newProject(desktop);
  const dev = startMidcall(desktop, "pack", "dev", project, "--no-open");
  const app = await desktop.launch();
  await clickInPanel(app, "textbox", "Comment");
  await typeInPanel(app, "long ".repeat(17));
  await pressInPanel(app, "Return");
  await expectText(app, "Invalid answer");
  await pressInPanel(app, "ctrl+a");
  await typeInPanel(app, "Fine");
  await pressInPanel(app, "Return");
  await expectText(app, '{"action":"accept","content":{"rating":3,"comment":"Fine"}}');
  await app.screenshot("panel-preview");

  const file = join(project, "src/panel.tsx");
  const source = readFileSync(file, "utf8");
  writeFileSync(file, source.replace("Rating:", "Stars:"));
  await expectInPanel(app, "Stars:");
  writeFileSync(file, `${source}\nlet = ;`);
  await expectText(app, "The build failed");
  writeFileSync(file, source.replace("  return (", '  throw new Error("Out of stars");\n  return ('));
  await expectText(app, "The panel failed. Out of stars");
  await app.screenshot("panel-preview-error");
  dev.child.kill("SIGKILL");
  await expect.poll(() => app.page.text()).not.toContain("Preview of");
});

test.each(WAYS)("the demo shows the seat map at once in %s", async (protocol, theme) => {
  const app = await startApp({ theme, servers: { demo: { ...DEMO, protocol } } });
  await runTool(app, "pick_seat", "Pick a seat");
  await clickInPanel(app, "radio", "8A");
  await expectInPanel(app, "Take seat 8A");
  await app.screenshot(`panel-seat-map-${theme}`);
  await clickInPanel(app, "button", "Take seat 8A");
  await app.page.find("heading", "Seat 8A is yours");
});

test.each(WAYS)("the account example connects through a link in %s", async (protocol, theme) => {
  const desktop = await startDesktop({ theme });
  const { BROWSER, links } = notingBrowser(desktop);
  const app = await desktop.launch({ servers: { demo: { ...DEMO, protocol } }, env: { BROWSER } });
  await midcall(
    desktop,
    "pack",
    "install",
    await builtExample(desktop, "connect-account"),
    "--server",
    "demo",
    "--yes",
  );
  await runTool(app, "connect_account", "Connect an account");
  await clickInPanel(app, "checkbox", "Add and change events");
  await app.screenshot(`panel-account-${theme}`);
  await clickInPanel(app, "button", "Continue");
  await clickInPanel(app, "button", "Open Demo Calendar");
  const open = await app.page.find("button", "Open in browser");
  await expect.poll(() => open.property("ariaDisabled")).not.toBe("true");
  await app.screenshot(`panel-link-${theme}`);
  expect(links()).toEqual([]);
  await open.click();

  await expect.poll(links).toHaveLength(1);
  const page = await fetch(links()[0], { method: "POST", body: new URLSearchParams({ decision: "allow" }) });
  const [, code] = (await page.text()).match(/code">(\d{6})</);
  await clickInPanel(app, "textbox", "Code");
  await typeInPanel(app, code);
  await pressInPanel(app, "Return");
  await app.page.find("heading", "Account connected");
  await expectText(app, "Add and change events");
});

test.each(WAYS)(
  "the file example is installed, and answers, through the file dialog in %s",
  async (protocol, theme) => {
    const desktop = await startDesktop({ theme });
    const app = await desktop.launch({ servers: { demo: { ...DEMO, protocol } } });
    const project = await builtExample(desktop, "attach-files");
    await openSettingsPage(app, "Panels");
    await app.page.click("button", "Choose a zip");
    await chooseInDialog(app, "Choose a pack", join(project, "midcall-files.zip"));
    await expectText(app, "Installed ");

    await runTool(app, "attach_files", "Attach files");
    await questionReady(app);
    await app.page.click("button", /^Allow$/);
    const paths = ["Hotel Roma.pdf", "Taxi.jpg"].map((name) => desktop.write(`home/Receipts/${name}`, "x"));
    for (const [index, path] of paths.entries()) {
      await clickInPanel(app, "button", "Choose files");
      await chooseInDialog(app, ": Choose files to attach", path);
      await insidePanel(app, () => app.page.find("button", `Attach ${index + 1} file`));
    }
    await app.screenshot(`panel-files-${theme}`);
    await clickInPanel(app, "button", "Attach 2 files");
    await app.page.find("heading", "2 files attached");
    for (const path of paths) await expectText(app, path);
  },
);
