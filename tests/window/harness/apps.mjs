// Servers that bring their own pages, and what a person does with those.
import { join } from "node:path";
import { ROOT } from "./app.mjs";
import { openTool, startTool } from "./servers.mjs";

/** The server of tests/servers/apps.mjs. */
export function appsServer(...args) {
  return { command: process.execPath, args: [join(ROOT, "tests/servers/apps.mjs"), ...args] };
}

/** Presses a button once its guard is down. */
export async function pressGuarded(app, name) {
  const button = await app.page.find("button", name);
  await app.program.until(`${name} to be ready`, () => button.evaluate((it) => it.ariaDisabled !== "true"));
  await button.click();
}

/** Runs a tool with Tools showing it. */
export async function showTool(app, server, tool, args) {
  await openTool(app, server, tool);
  // A page that has the keyboard would keep the keys for reloading.
  await app.page.click("button", "Tools");
  const place = { screen: "tools", target: { server, kind: "tool", name: tool } };
  await app.page.evaluate((json) => sessionStorage.setItem("midcall.place", json), JSON.stringify(place));
  await app.reload();
  await startTool(app, server, tool, args);
}

/** Runs a tool, and allows its server's apps. */
export async function showApp(app, ...call) {
  await showTool(app, ...call);
  await pressGuarded(app, /^Allow$/);
}

/** The server of apps.mjs, with `contents` laid over those of its page. */
export function serverWithPage(desktop, contents) {
  return appsServer("lab", desktop.write("page.json", JSON.stringify(contents)));
}
