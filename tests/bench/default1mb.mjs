// From a question with a default of 1 MB to the frame that shows a keystroke in it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Midcall } from "./midcall.mjs";
import { figures, repeat } from "./samples.mjs";

/** Runs in the page. Sets `window.probe` to the time at which the keystroke is painted. */
function watchTextArea() {
  const frame = () => new Promise(requestAnimationFrame);
  const area = () => document.querySelector("[role=dialog] textarea");
  async function watch() {
    while (!area() || area() !== document.activeElement) await frame();
    await window.frameEnd();
    while (!document.execCommand("insertText", false, "§")) await frame();
    do await frame();
    while (!area().value.includes("§"));
    return window.frameEnd();
  }
  window.probe = watch();
}

async function askAndType(host) {
  await host.drive();
  await host.pick("default1mb");
  await host.page.evaluate(watchTextArea);
  await host.run();
  const edited = await host.page.evaluate(() => window.probe);
  return edited - Number(readFileSync(join(host.folder, "stamps"), "utf8"));
}

/** Each sample is the first question of a new app. */
export async function default1mb({ desktop, launches }) {
  return { default1mb: figures("midcall", await repeat(launches, () => Midcall.use(desktop, askAndType))) };
}
