// Midcall out of sight: the tray, notifications, the focus, closing and quitting.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { PROGRAM, ROOT } from "./harness/app.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { until } from "./harness/processes.mjs";
import { startTerminal, windowsOf } from "./harness/prompt.mjs";
import { scripted, startTool } from "./harness/servers.mjs";
import { startTaskbar } from "./harness/taskbar.mjs";

const SERVERS = {
  lab: { ...scripted(), gateway: true },
  tracker: { command: process.execPath, args: [join(ROOT, "tests/servers/tracker.mjs")], gateway: true },
};
const properties = { city: { type: "string", default: "Private value" } };
const request = JSON.stringify({ message: "Private words", requestedSchema: { type: "object", properties } });

/** Midcall in the background with a client connected, while the person works in another app. */
async function startHidden(...services) {
  const desktop = await startDesktop();
  const taskbar = await startTaskbar(desktop, ...services);
  const xdotool = (...args) => desktop.run("xdotool", args).catch(() => "");
  const shown = (title) => xdotool("search", "--onlyvisible", "--name", `^${title}$`);
  const active = () => xdotool("getactivewindow");
  desktop.spawn("xev", ["-name", "Editor", "-event", "keyboard"]);
  const editor = await until("the other app", () => shown("Editor"));
  await xdotool("windowactivate", "--sync", editor);

  desktop.write("profile/mcp.json", JSON.stringify({ mcpServers: SERVERS }));
  const MIDCALL_HOME = join(desktop.folder, "profile");
  const launch = (...args) => desktop.spawn(PROGRAM, args, { MIDCALL_HOME });
  const program = launch("--background");
  await program.until("the gateway", () => existsSync(join(MIDCALL_HOME, "run/gateway.sock")));
  const agent = await connectAgent({ env: { ...desktop.env, MIDCALL_HOME } });
  await agent.listed("lab__ask");

  const window = () => shown("Midcall");
  const prompt = () => shown("Midcall prompt");
  const press = (id, key) => xdotool("windowactivate", "--sync", id, "key", key);
  return {
    ...{ desktop, taskbar, program, agent, launch, xdotool, window, active, editor, press },
    confirmation: () => shown("Quit Midcall\\?"),
    close: async () => press(await window(), "alt+F4"),
    expectInFront: () => until("the window in front", async () => (await active()) === (await window())),
    prompt,
    async expectPromptBehind() {
      await until("the prompt", prompt);
      expect(await active()).toBe(editor);
    },
  };
}

test("with a tray, a burst gives a count and one notification, and a click on it opens the window", async () => {
  const { taskbar, agent, window, active, editor, expectInFront } = await startHidden("tray", "notifications");
  await expect.poll(() => taskbar.tray()?.menu).toEqual(["Nothing is waiting", "Open Midcall", "Quit"]);
  const plain = taskbar.tray().icon;

  agent.call("lab__ask", { request });
  await expect
    .poll(taskbar.notifications)
    .toEqual([{ id: 1, title: "lab has a question", body: "ask waits for your answer." }]);
  await expect.poll(() => taskbar.tray().tooltip).toBe("Midcall: 1 question is waiting");
  const one = taskbar.tray().icon;
  agent.call("lab__ask_many", { request, count: 11 });
  await expect.poll(() => taskbar.tray().tooltip).toBe("Midcall: 12 questions are waiting");
  expect(new Set([plain, one, taskbar.tray().icon]).size).toBe(3);
  expect([await window(), await active()]).toEqual(["", editor]);

  // The eleven are told together, in place of the first.
  await expect.poll(() => taskbar.notifications().length).toBe(2);
  expect(taskbar.notifications()[1]).toMatchObject({
    id: 1,
    body: expect.stringContaining("12 questions are waiting"),
  });
  taskbar.click("notification");
  await expectInFront();
  await expect.poll(taskbar.closed).toEqual([1]);
  await agent.close();
  await expect.poll(taskbar.tray).toMatchObject({ tooltip: "Midcall: nothing is waiting", icon: plain });
  expect(taskbar.notifications()).toHaveLength(2);
});

test("with a tray, closing hides the window, and Quit asks first while a question waits", async () => {
  const app = await startHidden("tray", "notifications");
  const { taskbar, agent, program, launch, window, confirmation } = app;
  expect(await launch("--background").ended()).toEqual({ code: 0, signal: null });
  await agent.listed("tracker__delete_all");
  const result = agent.call("tracker__delete_all");
  await expect.poll(() => taskbar.notifications()[0]?.title).toBe("Review a call to tracker");
  expect(taskbar.notifications()[0].body).toContain("&lt;b&gt;everything");
  expect(await window()).toBe("");

  const place = async () => app.xdotool("getwindowgeometry", await window());
  let left;
  for (const open of [launch, () => taskbar.click("Open Midcall"), () => taskbar.click("icon")]) {
    open();
    await app.expectInFront();
    if (left) await expect.poll(place).toBe(left);
    else await app.xdotool("windowmove", "--sync", await window(), "40", "50");
    left = await place();
    await app.close();
    await expect.poll(window).toBe("");
  }

  taskbar.click("Quit");
  await app.press(await until("the confirmation", confirmation), "Escape");
  await expect.poll(confirmation).toBe("");
  expect(await agent.tools()).toContain("lab__ask");
  taskbar.click("Quit");
  await app.press(await until("the confirmation", confirmation), "Return");
  expect(await program.ended()).toEqual({ code: 0, signal: null });
  const ended = await result;
  expect(ended.error ?? ended.isError).toBeTruthy();
});

test.for([
  ["no tray", ["notifications"]],
  ["a tray that nothing draws", ["tray", "no-host", "notifications"]],
  ["no notifications", ["tray"]],
])("with %s, a question shows the prompt alone and leaves the focus where it is", async ([, services]) => {
  const { agent, program, window, expectPromptBehind } = await startHidden(...services);
  agent.call("lab__ask", { request });
  await expectPromptBehind();
  expect(await window()).toBe("");
  // A signal does not ask.
  program.child.kill("SIGTERM");
  expect(await program.ended()).toEqual({ code: 0, signal: null });
});

test("with no tray, the main window takes the prompt's place, and closing it quits once no AI app is left", async () => {
  const app = await startHidden();
  app.agent.call("lab__ask", { request });
  await app.expectPromptBehind();
  app.launch();
  await app.expectInFront();
  await expect.poll(app.prompt).toBe("");
  await app.close();
  await expect.poll(app.window).toBe("");
  expect(await app.agent.tools()).toContain("lab__ask");

  await app.agent.close();
  app.launch();
  await app.expectInFront();
  await app.close();
  expect(await app.program.ended()).toEqual({ code: 0, signal: null });
});

test("on a bare desktop, an AI app's question leaves a minimised window as it is", async () => {
  const app = await startHidden();
  app.launch();
  await app.expectInFront();
  await app.xdotool("windowminimize", "--sync", await app.window());
  await expect.poll(app.active).toBe(app.editor);
  app.agent.call("lab__ask", { request });
  await app.expectPromptBehind();
  expect(await app.window()).toBe("");
});

test("the person's own question brings a minimised window back without the focus, and closing it asks to quit", async () => {
  const desktop = await startDesktop();
  const app = await desktop.launch({ servers: SERVERS });
  const [terminal, windows] = [await startTerminal(desktop), windowsOf(desktop)];
  await app.xdotool("windowminimize", "--sync", app.window);
  await startTool(app, "lab", "ask", { request });
  // Asking for attention is the last thing that the app does for a question.
  await expect.poll(() => desktop.run("xprop", ["-id", app.window, "WM_HINTS"])).toContain("urgency");
  await expect.poll(windows.main).toBe(app.window);
  await terminal.expectInFront();
  expect(await windows.prompt()).toBe("");

  const confirmation = () => windows.named("Quit Midcall\\?");
  for (const key of ["Escape", "Return"]) {
    await app.close();
    await app.xdotool("windowactivate", "--sync", await until("the confirmation", confirmation), "key", key);
    await expect.poll(confirmation).toBe("");
  }
  expect(await app.program.ended()).toEqual({ code: 0, signal: null });
});
