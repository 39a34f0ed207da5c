// What the desktop's tray and notifications show, and clicks on them.
import { fileURLToPath } from "node:url";

const SCRIPT = fileURLToPath(new URL("taskbar.py", import.meta.url));

/** `services` are the arguments of taskbar.py. */
export async function startTaskbar(desktop, ...services) {
  // The system's Python, which has the system's D-Bus binding.
  const program = desktop.spawn("/usr/bin/python3", [SCRIPT, ...services]);
  await program.firstLine();
  const lines = () => program.stdout.split("\n").slice(0, -1);
  const all = (kind) => lines().flatMap((line) => JSON.parse(line)[kind] ?? []);
  return {
    tray: () => all("tray").at(-1),
    notifications: () => all("notification"),
    closed: () => all("closed"),
    click: (what) => program.child.stdin.write(`${what}\n`),
    stop: () => program.stop(),
  };
}
