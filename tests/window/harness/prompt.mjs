// The prompt, and the terminal that it must leave alone.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { until } from "./processes.mjs";

export const SHORTCUT = "ctrl+alt+m";

/** Each gives "" for no window. */
export function windowsOf(desktop) {
  const xdotool = (...args) => desktop.run("xdotool", args).catch(() => "");
  const named = (title) => xdotool("search", "--onlyvisible", "--name", `^${title}$`);
  return {
    named,
    main: () => named("Midcall"),
    prompt: () => named("Midcall prompt"),
    active: () => xdotool("getactivewindow"),
  };
}

/** A real terminal in front. `received` gives every byte that it has had from the keyboard, Escape included. */
export async function startTerminal(desktop) {
  const file = desktop.write("typed", "");
  const reader = `stty raw; printf '\\033]2;Terminal\\007'; exec cat > '${file}'`;
  desktop.spawn("xterm", ["-geometry", "80x24+0+0", "-e", "sh", "-c", reader]);
  const windows = windowsOf(desktop);
  const window = await until("the terminal", () => windows.named("Terminal"));
  const activate = () => desktop.run("xdotool", ["windowactivate", "--sync", window]);
  await activate();
  return {
    activate,
    received: () => readFileSync(file, "utf8"),
    expectInFront: () => expect.poll(windows.active, { message: "the terminal has the focus" }).toBe(window),
  };
}

/** Sends the page's commands to the "prompt" or to the "main" window from now on. */
export function lookAt({ page }, which) {
  return until(`the page of the ${which} window`, async () => {
    for (const handle of await page.command("GET", "/window/handles")) {
      await page.command("POST", "/window", { handle });
      const [protocol, search] = await page.evaluate(() => [location.protocol, location.search]);
      if (protocol === "tauri:" && (search === "?prompt") === (which === "prompt")) return true;
    }
    return false;
  });
}
