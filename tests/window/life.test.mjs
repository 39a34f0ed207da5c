// Starting and ending the app.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PROGRAM } from "./harness/app.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { isAlive, Program, until } from "./harness/processes.mjs";
import { DEMO, openTool, scripted } from "./harness/servers.mjs";

/** The app with the demo, and with a server and its child that both ignore a closed stdin and SIGTERM. */
async function startWithServers() {
  const desktop = await startDesktop();
  const idsFile = join(desktop.folder, "ids.json");
  const app = await desktop.launch({ servers: { demo: DEMO, stubborn: scripted("--stubborn", idsFile) } });
  await openTool(app, "demo", "plan_trip");
  await openTool(app, "stubborn", "ask");
  const children = app.children();
  const ids = JSON.parse(readFileSync(idsFile, "utf8"));
  const servers = children.filter(({ pid, name }) => ids.includes(pid) || name === "midcall-desktop");
  expect(servers).toHaveLength(3);
  return { app, children, servers };
}

test.for(["closing the window", "SIGTERM", "SIGINT", "SIGHUP"])("%s stops the servers, then the app", async (how) => {
  const { app, children, servers } = await startWithServers();
  if (how.startsWith("SIG")) app.program.child.kill(how);
  else await app.close();

  expect(await app.program.ended()).toEqual({ code: 0, signal: null });
  expect(servers.filter(isAlive)).toEqual([]);
  await expect.poll(() => children.filter(isAlive)).toEqual([]);
});

test("no process outlives an app that is killed outright", async () => {
  const { app, children } = await startWithServers();
  app.program.child.kill("SIGKILL");
  await expect.poll(() => children.filter(isAlive)).toEqual([]);
});

test("a second launch on a profile raises the first, and another profile runs beside it", async () => {
  const desktop = await startDesktop();
  const starts = join(desktop.folder, "starts");
  const { command, args } = scripted();
  const counted = { command: "sh", args: ["-c", 'echo started >> "$0"; exec "$@"', starts, command, ...args] };
  const first = await desktop.launch({ profile: "one", servers: { counted } });
  await openTool(first, "counted", "ask");
  const startsBefore = readFileSync(starts, "utf8");

  const other = await desktop.launch({ profile: "two" });
  expect(await other.page.text()).not.toContain("counted");
  await expect.poll(() => first.xdotool("getactivewindow")).toBe(other.window);

  const again = desktop.spawn(PROGRAM, [], { MIDCALL_HOME: "../one" });
  expect(await again.ended()).toEqual({ code: 0, signal: null });
  await expect.poll(() => first.xdotool("getactivewindow")).toBe(first.window);
  expect(readFileSync(starts, "utf8")).toBe(startsBefore);
  expect([first.program.status, other.program.status]).toEqual([undefined, undefined]);
});

test("a command that only the login shell knows is found from a bare environment", async () => {
  const desktop = await startDesktop();
  const { command, args } = scripted();
  desktop.write("home/private/my-server", `#!/bin/sh\nexec '${command}' '${args[0]}'\n`, { mode: 0o755 });
  desktop.write("home/.profile", 'echo "Welcome back"\nPATH="$HOME/private:$PATH"\n');
  const app = await desktop.launch({ servers: { mine: { command: "my-server" } }, env: { PATH: "/usr/bin:/bin" } });

  const { form } = await openTool(app, "mine", "environment");
  expect(form.fields.map(({ name }) => name)).toEqual(["name"]);
});

test("the window's size is kept, inside the profile, and has a minimum", async () => {
  const desktop = await startDesktop();
  const size = (app) => app.page.evaluate(() => [innerWidth, innerHeight]);
  const first = await desktop.launch();
  await expect.poll(() => size(first)).toEqual([1100, 740]);
  await first.xdotool("windowsize", first.window, "300", "300");
  await expect.poll(() => size(first)).toEqual([720, 520]);
  await first.xdotool("windowsize", first.window, "900", "600");
  await expect.poll(() => size(first)).toEqual([900, 600]);
  await first.close();
  await first.program.ended();

  expect(existsSync(join(desktop.folder, "profile/window/.window-state.json"))).toBe(true);
  expect(readdirSync(desktop.home, { recursive: true }).filter((path) => /midcall|webkit/i.test(path))).toEqual([]);
  const second = await desktop.launch();
  await expect.poll(() => size(second)).toEqual([900, 600]);
});

function withoutDisplay(...args) {
  const program = new Program(PROGRAM, args, { env: {} });
  onTestFinished(() => program.stop());
  return program;
}

test("`demo` serves on stdio with no display, until its stdin closes", async () => {
  const demo = withoutDisplay("demo");
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  demo.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`);
  expect(JSON.parse(await demo.firstLine())).toMatchObject({ id: 1, result: { protocolVersion: "2025-11-25" } });
  demo.child.stdin.end();
  expect(await demo.ended()).toEqual({ code: 0, signal: null });
});

test.for([
  ["--version", 0, /^midcall-desktop \d+\.\d+\.\d+\n$/],
  ["--help", 0, /Usage: midcall-desktop/],
  ["--nonsense", 2, /`--nonsense` is not understood/],
])("`%s` needs no display", async ([argument, code, printed]) => {
  const program = withoutDisplay(argument);
  expect(await program.ended()).toEqual({ code, signal: null });
  expect(await until("its output", () => (code === 0 ? program.stdout : program.stderr))).toMatch(printed);
});

test("with no display, the app says so", async () => {
  const program = withoutDisplay();
  expect(await program.ended()).toEqual({ code: 1, signal: null });
  await expect.poll(() => program.stderr).toContain("There is no display");
});

test("a profile that cannot be written is named", async () => {
  const desktop = await startDesktop();
  const MIDCALL_HOME = desktop.write("a-file", "");
  const program = desktop.spawn(PROGRAM, [], { MIDCALL_HOME });
  expect(await program.ended()).toEqual({ code: 1, signal: null });
  await expect.poll(() => program.stderr).toContain(MIDCALL_HOME);
});
