// What a person does in more than one test.
import { expect } from "vitest";
import { until } from "./processes.mjs";

/** Waits until the open question takes answers, as it does a moment after it appears. */
export async function questionReady({ page }) {
  const guarded = await page.find("button", /^(Decline|More)$/);
  await until("the question to be ready", () => guarded.evaluate((button) => button.ariaDisabled !== "true"));
}

export async function openSettingsPage({ page }, name) {
  await page.click("button", "Settings");
  await page.click("button", new RegExp(`^${name}$`));
  await page.find("region", name);
}

/** Two clicks, from the first launch. */
export async function openTripForm(app) {
  await app.page.click("button", "Try the demo");
  await app.page.click("button", /^Run$/);
  await questionReady(app);
}

/** Kyoto, 2 to 9 April 2027, food and culture. By keyboard, checking where the focus is on the way. */
export async function fillTripForm(app) {
  await expectFocus(app, "Tokyo");
  await app.press("Right", "Tab");
  await expectFocus(app, "Start date, month");
  await app.type("04022027");
  await app.press("Tab", "Tab");
  await expectFocus(app, "End date, month");
  await app.type("04092027");
  await app.press("Tab", "Tab");
  await expectFocus(app, "Food");
  await app.press("space", "Tab", "space");
  await expectFocus(app, "Culture");
}

export function expectFocus({ page }, name) {
  return expect.poll(async () => (await page.focused()).name()).toContain(name);
}

export function expectText({ page }, text) {
  return expect.poll(() => page.text()).toContain(text);
}

/** Searches for a tool on the Tools screen, and runs it with its default arguments. */
export async function runTool(app, name, title) {
  await app.press("ctrl+k");
  await expectFocus(app, "Search tools");
  await app.type(name);
  await app.page.click("option", title);
  await app.page.find("heading", title);
  await app.page.click("button", /^Run$/);
}

/** No driver reaches a GTK dialog, so this goes by the screen, where the label of a disabled button is faint. */
async function isLastButtonEnabled(desktop, dialog) {
  const facts = await desktop.run("xwininfo", ["-id", dialog]);
  const [x, y, width, height] = facts
    .match(/X: +(\d+).*?Y: +(\d+).*Width: (\d+).*Height: (\d+)/s)
    .slice(1)
    .map(Number);
  const acrossLabel = Array.from({ length: 60 }, (_, at) => desktop.brightnessAt(x + width - 80 + at, y + height - 23));
  return Math.max(...acrossLabel) - Math.min(...acrossLabel) > 140;
}

/** Types a path into the system's file dialog. End a folder's with a slash, or Return only completes it. */
export async function chooseInDialog(app, title, path) {
  const dialog = await app.program.until("the file dialog", () =>
    app.xdotool("search", "--onlyvisible", "--name", title),
  );
  // A dialog for saving selects its name without the ending.
  await app.xdotool("windowactivate", "--sync", dialog, "key", "ctrl+l", "ctrl+a", "type", "--delay", "30", path);
  // GTK ignores Return until it has looked the path up.
  await app.program.until("the file dialog to take the path", () => isLastButtonEnabled(app.desktop, dialog));
  await app.xdotool("key", "Return");
  const search = () => app.xdotool("search", "--onlyvisible", "--name", title).catch(() => "");
  await app.program.until("the file dialog to close", async () => !(await search()));
}

/**
 * The app's `env` for typing a folder into its dialog, which GTK refuses while it shows the recent files. That folder
 * needs subfolders that start differently, or GTK completes the path with the start that they share.
 */
export function forFolderDialogs(desktop) {
  desktop.write("home/.config/glib-2.0/settings/keyfile", "[org/gtk/settings/file-chooser]\nstartup-mode='cwd'\n");
  return { GSETTINGS_BACKEND: "keyfile" };
}
