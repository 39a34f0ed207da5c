// A person works in a terminal, on a desktop with no tray, and an AI app's server asks them something.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import axeCore from "axe-core";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { NETWORK, packFolder, probing, READING, startSites } from "../packs/support.mjs";
import { FILE_EDIT } from "../ui/nested.support.mjs";
import { decide, openTab, startProtected } from "../ui/sign-in.support.mjs";
import { ROOT } from "./harness/app.mjs";
import { startDesktop, WIDTH } from "./harness/desktop.mjs";
import { clickInPanel, expectInPanel, midcall, notingBrowser } from "./harness/panels.mjs";
import { until } from "./harness/processes.mjs";
import { lookAt, SHORTCUT, startTerminal, windowsOf } from "./harness/prompt.mjs";
import { invoke, OFFERED_DEMO, rpc, scripted } from "./harness/servers.mjs";
import { expectFocus, expectText, openSettingsPage, questionReady } from "./harness/steps.mjs";

const properties = { name: { type: "string", title: "Name" } };
const WHO = { message: "Who is it for?", requestedSchema: { type: "object", properties, required: ["name"] } };
const FILES = { command: process.execPath, args: [join(ROOT, "tests/servers/tracker.mjs"), "--nested"] };
const CONFIG = { wrapped: { files: { review: { edit_file: ["path", "edits"] } } } };
const textOf = (result) => result.content[0].text;

async function startWork({ theme, mcpServers = {} } = {}) {
  const desktop = await startDesktop({ theme });
  desktop.write("profile/mcp.json", JSON.stringify({ mcpServers, ...CONFIG }));
  const { BROWSER, links } = notingBrowser(desktop);
  const app = await desktop.launch({ env: { BROWSER } });
  const [terminal, windows] = [await startTerminal(desktop), windowsOf(desktop)];
  const env = { ...desktop.env, MIDCALL_HOME: join(desktop.folder, "profile") };
  const expectKeyboard = () =>
    until("the prompt to have the focus", async () => (await windows.active()) === ((await windows.prompt()) || null));
  return {
    ...{ desktop, app, terminal, windows, env, links, expectKeyboard },
    // Neither chooses a window, so the keys go where a person's would.
    type: (text) => app.xdotool("type", "--delay", "30", "--", text),
    press: (...keys) => app.xdotool("key", "--delay", "60", ...keys),
    async wrap(name, { command, args }, tool) {
      const agent = await connectAgent({ args: ["wrap", "--name", name, "--", command, ...args], env });
      await agent.listed(tool);
      // The wrapper does not wait for the app.
      await expect.poll(async () => JSON.stringify(await rpc(app, { type: "listWrapped" }))).toContain("Cursor");
      return (values) => agent.call(tool, values);
    },
    /** Gives the prompt's window, once its question takes answers. */
    async promptReady() {
      const window = await app.program.until("the prompt", windows.prompt);
      await lookAt(app, "prompt");
      await questionReady(app);
      return window;
    },
    async expectBackInTerminal() {
      await expect.poll(windows.prompt).toBe("");
      await terminal.expectInFront();
    },
  };
}

async function startLab(options) {
  const work = await startWork(options);
  const ask = await work.wrap("lab", scripted(), "ask");
  return { ...work, ask: (request = WHO) => ask({ request: JSON.stringify(request) }) };
}

async function gapToRightEdge({ desktop }, window) {
  const facts = await desktop.run("xwininfo", ["-id", window]);
  return WIDTH - Number(facts.match(/Absolute upper-left X: +(\d+)/)[1]) - Number(facts.match(/Width: (\d+)/)[1]);
}

async function inspect(app, name) {
  await app.page.command("POST", "/execute/sync", { script: axeCore.source, args: [] });
  const violations = await app.page.evaluate(async () => (await window.axe.run({ iframes: false })).violations);
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  await app.screenshot(name);
}

test("a question is answered with the shortcut and the keyboard alone, and no key goes astray", async () => {
  const work = await startLab();
  const { app, terminal, windows, type, press } = work;
  await app.close();
  await expect.poll(windows.main, { message: "closing leaves Midcall running for the AI app" }).toBe("");
  await terminal.expectInFront();

  // The second time, the prompt has had the keyboard before.
  let typed = "";
  for (const name of ["Ada", "Grace"]) {
    const result = work.ask();
    do {
      await type("still typing ");
      typed += "still typing ";
    } while (!(await windows.prompt()));
    await work.promptReady();
    await press("x", "Escape", "Return");
    typed += "x\x1b\r";
    await expect.poll(terminal.received).toBe(typed);

    await press(SHORTCUT);
    await work.expectKeyboard();
    await type(name);
    await press("Return");
    expect(JSON.parse(textOf(await result))).toMatchObject({ action: "accept", content: { name } });
    await work.expectBackInTerminal();
  }
  await type("done");
  await expect.poll(terminal.received).toBe(`${typed}done`);
  expect(await windows.main()).toBe("");
});

test("a review of edit_file is read, edited and run the same way", async () => {
  const work = await startWork();
  const { app, terminal, type, press } = work;
  const edit = await work.wrap("files", FILES, "edit_file");
  await type("before ");
  const result = edit(FILE_EDIT);
  const window = await work.promptReady();
  await expectText(app, "item.price * item.count");
  await expect.poll(() => app.page.evaluate(() => innerWidth)).toBe(840);
  expect(await gapToRightEdge(work, window)).toBeOneOf([14, 15, 16]);
  await type("during ");

  await press(SHORTCUT);
  await work.expectKeyboard();
  await expectFocus(app, "path");
  await press("End", "x", "ctrl+Return");
  expect(JSON.parse(textOf(await result))).toEqual({ ...FILE_EDIT, path: "src/cart.jsx" });
  await work.expectBackInTerminal();
  await type("after");
  await expect.poll(terminal.received).toBe("before during after");
});

test("both windows hold one draft, Later gives the keyboard back, and `midcall prompt` takes it again", async () => {
  const work = await startLab();
  const { app, desktop, windows, type, press } = work;
  const name = async () => (await app.page.find("textbox", "Name")).property("value");
  const result = work.ask();
  const window = await work.promptReady();
  await app.xdotool("mousemove", "--window", window, "200", "14", "click", "1");
  await work.expectKeyboard();
  await type("Ada");
  await expect.poll(name).toBe("Ada");
  await press("Escape");
  await work.expectBackInTerminal();

  await lookAt(app, "main");
  await expect.poll(name).toBe("Ada");
  await app.xdotool("windowactivate", "--sync", app.window);
  await app.page.click("textbox", "Name");
  await app.press("End");
  await app.type(" King");
  await work.terminal.activate();
  expect(await windows.prompt()).toBe("");

  await midcall(desktop, "prompt");
  await work.expectKeyboard();
  await work.promptReady();
  expect(await name()).toBe("Ada King");
  await press("ctrl+Return");
  expect(JSON.parse(textOf(await result))).toMatchObject({ content: { name: "Ada King" } });
  await work.expectBackInTerminal();
  expect(work.terminal.received()).toBe("");
});

test("a note that is begun in the prompt is sent from the main window", async () => {
  const work = await startWork();
  const { app } = work;
  const result = (await work.wrap("files", FILES, "edit_file"))(FILE_EDIT);
  await work.promptReady();
  await work.press(SHORTCUT);
  await work.expectKeyboard();
  await app.page.click("button", "Add a note");
  await work.type("Not today");
  await lookAt(app, "main");
  await expect
    .poll(async () => (await app.page.find("textbox", "Note to the model")).property("value"))
    .toBe("Not today");
  await app.xdotool("windowactivate", "--sync", app.window);
  await questionReady(app);
  await app.page.click("button", "Decline");
  expect(textOf(await result)).toMatch(/note to you:\nNot today$/);
});

test("the prompt keeps the keyboard from one question to the next, and closing it answers nothing", async () => {
  const work = await startLab();
  const { app, type, press } = work;
  const first = work.ask();
  await work.promptReady();
  const second = work.ask({ ...WHO, message: "And who else?" });
  await expectText(app, "2 waiting");
  await expect.poll(() => app.page.evaluate(() => innerWidth)).toBe(752);
  await inspect(app, "prompt-two");
  await press(SHORTCUT);
  await work.expectKeyboard();
  await press("alt+F4");
  await work.expectBackInTerminal();

  await press(SHORTCUT);
  await work.expectKeyboard();
  for (const [result, name] of [
    [first, "Ada"],
    [second, "Grace"],
  ]) {
    await expect.poll(async () => (await app.page.find("textbox", "Name")).property("value")).toBe("");
    await questionReady(app);
    await type(name);
    await press("Return");
    expect(JSON.parse(textOf(await result))).toMatchObject({ content: { name } });
  }
  await work.expectBackInTerminal();
  expect(work.terminal.received()).toBe("");
});

test("keys that are meant for the terminal neither edit nor run a review that comes next", async () => {
  const work = await startLab();
  const { app, terminal, windows, type, press } = work;
  const edit = await work.wrap("files", FILES, "edit_file");
  async function answerName(result) {
    await type("Ada");
    await press("Return");
    expect(JSON.parse(textOf(await result))).toMatchObject({ content: { name: "Ada" } });
  }

  // It comes right behind the answer, as a model's next call does.
  const first = work.ask();
  await work.promptReady();
  await press(SHORTCUT);
  await work.expectKeyboard();
  const review = first.then(() => edit(FILE_EDIT));
  await answerName(first);
  await expectText(app, "item.price * item.count");
  await work.promptReady();
  await terminal.expectInFront();
  await press("l", "s", "Return");
  await expect.poll(terminal.received).toBe("ls\r");

  // It was put off, and the shortcut was pressed for another question.
  await press(SHORTCUT);
  await work.expectKeyboard();
  await press("Escape");
  await work.expectBackInTerminal();
  const second = work.ask();
  const window = await work.promptReady();
  await expect.poll(() => gapToRightEdge(work, window)).toBeOneOf([14, 15, 16]);
  await press(SHORTCUT);
  await work.expectKeyboard();
  await answerName(second);
  await work.expectBackInTerminal();

  // It was in the list, so the prompt keeps the keyboard for it.
  const [third, other] = [work.ask(), work.promptReady().then(() => edit({ ...FILE_EDIT, path: "other.js" }))];
  await expectText(app, "3 waiting");
  await press(SHORTCUT);
  await work.expectKeyboard();
  await answerName(third);
  await expect.poll(async () => (await app.page.find("textbox", "path")).property("value")).toBe("other.js");
  await questionReady(app);
  expect(await windows.active()).toBe(await windows.prompt());
  await press("l", "s", "Return", "ctrl+Return");
  expect(JSON.parse(textOf(await other))).toEqual({ ...FILE_EDIT, path: "other.js" });

  await work.expectBackInTerminal();
  await press(SHORTCUT);
  await work.expectKeyboard();
  await work.promptReady();
  await press("ctrl+Return");
  expect(JSON.parse(textOf(await review))).toEqual(FILE_EDIT);
});

test("the same call's next question keeps the keyboard, and another call's that has only just come does not", async () => {
  const work = await startLab();
  const { app, terminal, type, press } = work;
  const inTurn = scripted("--tools", join(ROOT, "tests/servers/scripted/in-turn.mjs"));
  const askInTurn = await work.wrap("steps", inTurn, "ask_in_turn");
  const result = askInTurn({ requests: JSON.stringify([WHO, { ...WHO, message: "And who else?" }]) });
  await work.promptReady();
  await press(SHORTCUT);
  await work.expectKeyboard();
  await type("Ada");
  await press("Return");
  await expectText(app, "And who else?");
  await questionReady(app);
  await type("Grace");
  await expect.poll(async () => (await app.page.find("textbox", "Name")).property("value")).toBe("Grace");

  // With the page's clock stopped, whatever arrives now has only just come.
  await app.page.evaluate(() => {
    const now = Date.now();
    Date.now = () => now;
  });
  work.ask({ ...WHO, message: "A surprise" }).catch(() => {});
  await expectText(app, "2 waiting");
  await press("Return");
  expect(JSON.parse(textOf(await result))).toMatchObject([
    { content: { name: "Ada" } },
    { content: { name: "Grace" } },
  ]);
  await terminal.expectInFront();
  await work.promptReady();
  await expectText(app, "A surprise");
  await type("ls");
  await expect.poll(terminal.received).toBe("ls");
});

test("an Enter whose release went to the terminal does not swallow the next one", async () => {
  const work = await startLab();
  const named = { name: { type: "string", default: "Ida" } };
  for (const message of ["First", "Second"]) {
    const result = work.ask({ message, requestedSchema: { type: "object", properties: named } });
    await work.promptReady();
    await work.press(SHORTCUT);
    await work.expectKeyboard();
    // Longer than the page takes to rule out a key that is being held.
    await work.app.xdotool("sleep", "0.5", "keydown", "Return");
    await work.expectBackInTerminal();
    await work.app.xdotool("keyup", "Return");
    expect(JSON.parse(textOf(await result)).content).toEqual({ name: "Ida" });
  }
});

test("a long form starts at its message, however small the prompt was before", async () => {
  const work = await startLab();
  const field = (index) => [`f${index}`, { type: "string" }];
  const long = Object.fromEntries(Array.from({ length: 12 }, (_, index) => field(index)));
  for (const fields of [long, properties, long]) {
    const result = work.ask({ message: "Who is it for?", requestedSchema: { type: "object", properties: fields } });
    await work.promptReady();
    expect(await work.app.page.evaluate(() => document.querySelector(".question-body").scrollTop)).toBe(0);
    await work.app.page.click("button", "Decline");
    await result;
    await expect.poll(work.windows.prompt).toBe("");
  }
});

test("the prompt grows with its zoom", async () => {
  const work = await startLab();
  const { app, press } = work;
  work.ask().catch(() => {});
  const window = await work.promptReady();
  await press(SHORTCUT);
  await work.expectKeyboard();
  await press(...Array(5).fill("ctrl+plus"));
  await expect.poll(() => work.desktop.run("xwininfo", ["-id", window])).toMatch(/Width: 1120\b/);
  await expect.poll(() => app.page.evaluate(() => innerWidth)).toBe(560);
  await inspect(app, "prompt-zoomed");
  await press("ctrl+0");
  await expect.poll(() => work.desktop.run("xwininfo", ["-id", window])).toMatch(/Width: 560\b/);
  await expect.poll(() => gapToRightEdge(work, window)).toBeOneOf([14, 15, 16]);
});

test("an AI app's call that needs a sign-in asks for it in the prompt", async () => {
  const notes = await startProtected();
  const work = await startWork({ mcpServers: { notes: { url: notes.url, gateway: true } } });
  const agent = await connectAgent({ env: work.env });
  await agent.listed("notes__midcall_sign_in");
  const result = agent.call("notes__midcall_sign_in");
  await work.promptReady();
  await inspect(work.app, "prompt-sign-in");
  await work.app.page.click("button", /^Sign in$/);
  const tab = await openTab(await until("the sign-in page", () => work.links()[0]));
  await tab.getByLabel("User").fill("grace");
  expect(await decide(tab, "Allow")).toBe("You are signed in");
  expect(textOf(await result)).toContain("is signed in");
  await work.expectBackInTerminal();
});

test("a question that is withdrawn under the person's fingers keeps their keys until they have read why", async () => {
  const work = await startWork();
  const { command, args } = scripted();
  const agent = await connectAgent({ args: ["wrap", "--name", "lab", "--", command, ...args], env: work.env });
  await agent.listed("ask");
  agent.call("ask", { request: JSON.stringify(WHO) });
  await work.promptReady();
  await work.press(SHORTCUT);
  await expectText(work.app, "the keyboard goes back");
  await agent.close();
  await expectText(work.app, "is no longer waiting");
  await work.type("Ada");
  await work.press("Escape");
  await work.expectBackInTerminal();
  await work.type("after");
  await expect.poll(work.terminal.received).toBe("after");
});

test("the prompt has no more rights than the main window, and a panel in it reaches nothing", async () => {
  const work = await startWork({ mcpServers: { lab: { ...scripted(), gateway: true } } });
  const { app, desktop } = work;
  await midcall(desktop, "pack", "install", packFolder("probe"), "--server", "lab", "--yes");
  // This takes the main window's subscription away, so the answer can only come from the prompt's frame.
  const callback = await app.page.evaluate(() => window.__TAURI_INTERNALS__.transformCallback(() => {}));
  await invoke(app, "subscribe", { channel: `__CHANNEL__:${callback}` });
  const agent = await connectAgent({ env: work.env });
  await agent.listed("lab__ask");
  const { urls, reached } = await startSites(NETWORK);
  const request = JSON.stringify(probing({ ...READING, hiddenFrame: 0, ...urls }));
  expect(textOf(await agent.call("lab__ask", { request })).replace(/\s/g, "")).toContain('"worked":[]');
  expect(reached()).toEqual([]);

  await lookAt(app, "prompt");
  for (const command of ["shell|open", "window|close", "autostart|enable", "global-shortcut|unregister_all"]) {
    expect((await invoke(app, `plugin:${command}`, {})).refused).toMatch(/not allowed/);
  }
});

test.for(["light", "dark"])("a form, a link, a review and a panel each fit the prompt, in %s", async (theme) => {
  const work = await startWork({ theme, mcpServers: { demo: OFFERED_DEMO } });
  const { app } = work;
  const edit = await work.wrap("files", FILES, "edit_file");
  const agent = await connectAgent({ env: work.env });
  await agent.listed("demo__plan_trip");
  const hidden = () =>
    app.page.evaluate(() => {
      const body = document.querySelector(".question-body");
      return body.scrollHeight - body.clientHeight;
    });
  const asks = {
    form: () => agent.call("demo__plan_trip"),
    link: () => agent.call("demo__save_to_calendar", { event: "Kyoto" }),
    review: () => edit(FILE_EDIT),
  };
  for (const [kind, ask] of Object.entries(asks)) {
    const result = ask();
    await work.promptReady();
    await expectText(app, "Press Ctrl+Alt+M or click here to answer");
    if (kind !== "review") await expect.poll(hidden, { message: `the ${kind} needs no scrolling` }).toBe(0);
    await inspect(app, `prompt-${kind}-${theme}`);
    await app.page.click("button", "Decline");
    await result;
    await work.expectBackInTerminal();
  }

  // The main window is open, and runs the same panel.
  const seat = agent.call("demo__pick_seat");
  const prompt = { page: app.page, program: app.program, xdotool: (...args) => app.xdotool(...args) };
  prompt.window = await work.promptReady();
  await expectInPanel(prompt, "1");
  await inspect(app, `prompt-panel-${theme}`);
  await clickInPanel(prompt, "radio", "1A");
  await expectInPanel(prompt, "Take seat 1A");
  await clickInPanel(prompt, "button", "Take seat 1A");
  expect((await seat).structuredContent).toMatchObject({ seat: "1A" });
  await work.expectBackInTerminal();

  await lookAt(app, "main");
  await app.xdotool("windowactivate", "--sync", app.window);
  await openSettingsPage(app, "Desktop");
  await expectText(app, "Only the usual profile can start at login");
  await inspect(app, `settings-desktop-${theme}`);
});

test("Settings changes the shortcut, says when it cannot, and starts Midcall at login only when asked", async () => {
  const desktop = await startDesktop();
  // The usual profile, which is in the scratch home folder.
  const launch = () => desktop.launch({ env: { MIDCALL_HOME: undefined } });
  let app = await launch();
  async function save(shortcut) {
    await app.page.click("textbox", "Shortcut");
    await app.press("ctrl+a");
    await app.type(shortcut);
    await app.page.click("button", "Save");
  }
  await openSettingsPage(app, "Desktop");
  // Openbox has the first.
  for (const [shortcut, said] of [
    ["Alt+F4", "Alt+F4 could not be registered"],
    ["Shift+J", "Add Ctrl, Alt or Super"],
    ["Ctrl+Nonsense", "is not a shortcut"],
    ["Ctrl+Alt+J", "The shortcut is on"],
  ]) {
    await save(shortcut);
    await expectText(app, said);
  }

  const item = join(desktop.home, ".config/autostart/Midcall.desktop");
  expect(existsSync(item)).toBe(false);
  await app.page.click("switch", "Start at login");
  await expect.poll(() => readFileSync(item, "utf8")).toMatch(/Exec=.*midcall-desktop.* --background/);

  await app.stop();
  app = await launch();
  await openSettingsPage(app, "Desktop");
  await expectText(app, "The shortcut is on");
  await app.page.click("switch", "Start at login");
  await expect.poll(() => existsSync(item)).toBe(false);

  // The old one is the terminal's again. With nothing waiting, the new one opens the main window.
  const terminal = await startTerminal(desktop);
  await app.xdotool("key", SHORTCUT);
  await expect.poll(terminal.received).not.toBe("");
  await app.xdotool("key", "ctrl+alt+j");
  await expect.poll(windowsOf(desktop).active).toBe(app.window);

  desktop.write("other/window/shortcut", "Ctrl+Alt+J");
  const other = await desktop.launch({ profile: "other" });
  await openSettingsPage(other, "Desktop");
  await expectText(other, "Ctrl+Alt+J could not be registered");
});
