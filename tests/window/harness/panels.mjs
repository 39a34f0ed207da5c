// Packs as an author and a user handle them, and the inside of a panel's frame.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "./app.mjs";

export const ERAS = ["2025-11-25", "2026-07-28"];

/** Starts the command line on the desktop's profile. */
export function startMidcall(desktop, ...args) {
  return desktop.spawn(join(ROOT, "target/debug/midcall"), args, { MIDCALL_HOME: join(desktop.folder, "profile") });
}

export async function midcall(desktop, ...args) {
  const program = startMidcall(desktop, ...args);
  expect(await program.ended(), program.stderr).toMatchObject({ code: 0 });
  return program.stdout;
}

/** Gives a project the UI's packages, so that no registry is asked. */
function lendPackages(desktop, project, sdk) {
  symlinkSync(join(ROOT, "ui/node_modules"), join(desktop.home, "node_modules"));
  for (const folder of ["@midcall", ".bin"]) mkdirSync(join(project, "node_modules", folder), { recursive: true });
  symlinkSync(sdk, join(project, "node_modules/@midcall/sdk"));
  return desktop.run("npm", ["rebuild", "--offline", "--ignore-scripts", "--prefix", project]);
}

export async function newProject(desktop) {
  const project = join(desktop.home, "my-pack");
  await midcall(desktop, "pack", "new", project);
  await lendPackages(desktop, project, "../../midcall-sdk");
  return project;
}

/** Builds a copy of an example, and gives its folder. */
export async function builtExample(desktop, name) {
  const project = join(desktop.home, name);
  cpSync(join(ROOT, "ui/sdk/examples", name), project, { recursive: true });
  await lendPackages(desktop, project, join(ROOT, "ui/sdk"));
  await midcall(desktop, "pack", "build", project);
  return project;
}

/** For `env`: a `BROWSER` that only notes its links. */
export function notingBrowser(desktop) {
  const list = desktop.write("links.txt", "");
  const BROWSER = desktop.write("browser.sh", `#!/bin/sh\necho "$1" >> '${list}'\n`, { mode: 0o755 });
  return { BROWSER, links: () => readFileSync(list, "utf8").split("\n").filter(Boolean) };
}

/** Waits until the panel takes answers, and runs `work` with the page's commands going to its frame. */
export async function insidePanel({ page, program }, work) {
  const query = { using: "css selector", value: '[aria-busy="false"] iframe' };
  const id = await program.until("the panel", () => page.command("POST", "/element", query));
  await page.command("POST", "/frame", { id });
  try {
    return await work();
  } finally {
    await page.command("POST", "/frame", { id: null });
  }
}

/** Clicks in the panel with the real pointer. The frame may be gone right after. */
export async function clickInPanel(app, role, name) {
  const middle = (element) => {
    element.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [x, y] = await insidePanel(app, async () => (await app.page.find(role, name)).evaluate(middle));
  const frame = await app.page.evaluate(async () => {
    // A new frame is scrolled into view just before it is first painted.
    await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
    return document.querySelector('[aria-busy="false"] iframe').getBoundingClientRect().toJSON();
  });
  const place = [frame.x + x, frame.y + y].map((pixels) => String(Math.round(pixels)));
  await app.xdotool("mousemove", "--window", app.window, ...place, "click", "1");
}

/** Unlike `app.press`, does not wait for the app's page to see the keys, since a frame keeps them. */
export function pressInPanel(app, ...keys) {
  return app.xdotool("windowactivate", "--sync", app.window, "key", "--delay", "60", ...keys);
}

export function typeInPanel(app, text) {
  return app.xdotool("windowactivate", "--sync", app.window, "type", "--delay", "30", "--", text);
}

export function expectInPanel(app, text) {
  return expect.poll(() => insidePanel(app, () => app.page.text())).toContain(text);
}
