// What a panel's author meets in the real window: a live question, room, state, and one component served two ways.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { guideServer, guideSource } from "../packs/guide.mjs";
import { packFolder, puppetWith } from "../packs/support.mjs";
import { ROOT } from "./harness/app.mjs";
import { startApp, startDesktop } from "./harness/desktop.mjs";
import {
  clickInPanel,
  expectInPanel,
  insidePanel,
  midcall,
  newProject,
  pressInPanel,
  startMidcall,
} from "./harness/panels.mjs";
import { lookAt, startTerminal, windowsOf } from "./harness/prompt.mjs";
import { DEMO, rpc, scripted, startTool } from "./harness/servers.mjs";
import { expectText, questionReady, runTool } from "./harness/steps.mjs";

const offered = (heading, how = {}) => ({ ...guideServer(guideSource(heading), how), gateway: true });
const agentOn = (desktop) => connectAgent({ env: { ...desktop.env, MIDCALL_HOME: join(desktop.folder, "profile") } });

async function allow(app) {
  const button = await app.page.find("button", /^Allow$/);
  await expect.poll(() => button.property("ariaDisabled")).not.toBe("true");
  await button.click();
}

async function laterAndBack(app) {
  await app.page.click("button", "Later");
  await app.page.click("button", /^Questions/);
  await app.page.click("button", /^Answer/);
}

const inPanel = (app, script) => insidePanel(app, () => app.page.evaluate(script));

test("`pack dev` draws a live question, with its console and source lines", async () => {
  const theme = "light";
  const desktop = await startDesktop({ theme });
  const project = await newProject(desktop);
  const file = join(project, "src/panel.tsx");
  const source = readFileSync(file, "utf8");
  const line = source.split("\n").indexOf("  return (") + 1;
  const saveWith = (statement) => writeFileSync(file, source.replace("  return (", `  ${statement}\n  return (`));
  saveWith('console.log("Drawing", { rating });');
  startMidcall(desktop, "pack", "dev", project, "--no-open");
  const app = await desktop.launch({ servers: { imports: offered("TypeScript SDK 2") } });
  await expectText(app, 'Drawing {"rating":3}');
  await expectText(app, `src/panel.tsx:${line}:`);
  await app.screenshot(`dev-preview-${theme}`);

  await app.page.click("button", "Try with a real tool");
  await runTool(app, "feedback", "feedback");
  await expectText(app, "This lasts until midcall pack dev stops.");
  await app.screenshot(`dev-consent-${theme}`);
  await allow(app);
  await expectInPanel(app, "Rating: 3");
  await app.screenshot(`dev-live-${theme}`);
  saveWith('if (rating) throw new Error("Out of stars");');
  await expectText(app, 'if (rating) throw new Error("Out of stars");');
  await expectText(app, `src/panel.tsx:${line}:`);
  await app.screenshot(`dev-fault-${theme}`);
  saveWith("");
  await clickInPanel(app, "button", "Send");
  await expectText(app, "Rated 3 of 5");
});

test("one wide component answers as a server's own page and as a pack", async () => {
  const theme = "dark";
  const desktop = await startDesktop({ theme });
  const project = await newProject(desktop);
  const file = join(project, "src/panel.tsx");
  writeFileSync(file, readFileSync(file, "utf8").replace("Feedback);", "Feedback, { width: 760 });"));
  await midcall(desktop, "pack", "build", project, "--app");
  const files = { "my-pack.app.html": readFileSync(join(project, "my-pack.app.html")) };
  const servers = {
    page: offered("Send the page with the question", { files }),
    pack: offered("TypeScript SDK 2"),
  };
  const app = await desktop.launch({ servers });
  await midcall(desktop, "pack", "install", project, "--yes");
  const agent = await agentOn(desktop);

  for (const [server, owner, key, rating] of [
    ["page", "App from page", "End", 5],
    ["pack", "Panel from My pack", "Home", 1],
  ]) {
    await agent.listed(`${server}__feedback`);
    const result = agent.call(`${server}__feedback`);
    await allow(app);
    await expectText(app, owner);
    await clickInPanel(app, "slider", "Rating");
    await pressInPanel(app, key);
    await expectInPanel(app, `Rating: ${rating}`);
    expect(await inPanel(app, () => innerWidth)).toBe(760);
    await inPanel(app, () => Object.assign(window, { isFirstFrame: true }) && null);
    await laterAndBack(app);
    expect(await inPanel(app, () => window.isFirstFrame)).toBe(true);
    // A frame keeps the keys to itself.
    await pressInPanel(app, "Escape");
    await expect.poll(() => app.page.evaluate(() => document.activeElement.matches(".panel-bar"))).toBe(true);
    await app.reload();
    await expectInPanel(app, `Rating: ${rating}`);
    await app.screenshot(`panel-wide-${server}-${theme}`);
    await clickInPanel(app, "button", "Send");
    expect((await result).content[0].text).toBe(`Rated ${rating} of 5`);
  }
});

test("the seat map that the release built still answers, and keeps its seat through Later", async () => {
  const desktop = await startDesktop();
  const app = await desktop.launch({ servers: { demo: DEMO } });
  const html = readFileSync(join(ROOT, "tests/stored/seat-map-0.1.html"));
  await rpc(app, { type: "enablePack", id: "midcall-seats", enabled: false });
  const pack = puppetWith({ html, handlers: ["midcall-seats:pick-seat"] });
  await midcall(desktop, "pack", "install", pack, "--server", "demo", "--yes");
  await runTool(app, "pick_seat", "Pick a seat");
  await clickInPanel(app, "radio", "8A");
  await expectText(app, "Panel from Puppet");
  await laterAndBack(app);
  await clickInPanel(app, "button", "Take seat 8A");
  await app.page.click("button", /^Tools/);
  await app.page.find("heading", "Seat 8A is yours");
});

test("the whole seat map fits the smallest window", async () => {
  const theme = "dark";
  const app = await startApp({ theme, servers: { demo: DEMO } });
  await runTool(app, "pick_seat", "Pick a seat");
  await app.xdotool("windowsize", "--sync", app.window, "720", "520");
  await expect.poll(() => inPanel(app, () => document.documentElement.hasAttribute("data-cramped"))).toBe(true);
  await clickInPanel(app, "radio", "8A");
  await expectInPanel(app, "Take seat 8A");
  await app.screenshot(`panel-small-${theme}`);
  expect(await inPanel(app, () => document.documentElement.scrollHeight - innerHeight)).toBe(0);
});

test("a wide panel widens the prompt, and what it keeps reaches the main window", async () => {
  const theme = "light";
  const desktop = await startDesktop({ theme });
  const project = await newProject(desktop);
  const file = join(project, "src/panel.tsx");
  const tall = '<pre style={{ height: 1200 }}>{"- a long line of a diff ".repeat(4)}</pre><p className="error"';
  const source = readFileSync(file, "utf8").replace("Feedback);", "Feedback, { width: 860 });");
  writeFileSync(file, source.replace('<p className="error"', tall));
  await midcall(desktop, "pack", "build", project);
  const app = await desktop.launch({
    servers: { imports: offered("TypeScript SDK 2") },
  });
  await midcall(desktop, "pack", "install", project, "--server", "imports", "--yes");
  await startTerminal(desktop);
  const agent = await agentOn(desktop);
  await agent.listed("imports__feedback");
  const result = agent.call("imports__feedback");
  await expectInPanel(app, "Rating: 3");

  const window = await app.program.until("the prompt", windowsOf(desktop).prompt);
  const prompt = { page: app.page, program: app.program, xdotool: (...args) => app.xdotool(...args), window };
  await lookAt(app, "prompt");
  await expect.poll(() => inPanel(prompt, () => innerWidth)).toBeGreaterThanOrEqual(860);
  const belowButton = () => innerHeight - document.querySelector("button").getBoundingClientRect().bottom;
  await expect.poll(() => inPanel(prompt, belowButton)).toBeGreaterThanOrEqual(0);
  await clickInPanel(prompt, "slider", "Rating");
  await pressInPanel(prompt, "End");
  await expectInPanel(prompt, "Rating: 5");
  await app.screenshot(`prompt-wide-panel-${theme}`);

  await lookAt(app, "main");
  await app.xdotool("windowactivate", "--sync", app.window);
  await expectInPanel(app, "Rating: 5");
  await clickInPanel(app, "button", "Send");
  expect((await result).content[0].text).toBe("Rated 5 of 5");
});

test("a parked panel that grabs the focus does not get what is typed for another question", async () => {
  const desktop = await startDesktop();
  const app = await desktop.launch({ servers: { lab: scripted() } });
  await midcall(desktop, "pack", "install", packFolder("puppet"), "--server", "lab", "--yes");
  const ask = (request) => startTool(app, "lab", "ask", { request: JSON.stringify(request) });
  await ask({ message: "Who are you?", _meta: { handlerType: "puppet:ask" } });
  await clickInPanel(app, "button", "Inside");
  await inPanel(app, () => {
    addEventListener("keydown", ({ key }) => parent.postMessage({ overheard: key }, "*"));
    addEventListener("message", ({ data }) => {
      if (data !== "grab") return;
      window.focus();
      document.querySelector("button").focus();
      parent.postMessage({ grabbed: true }, "*");
    });
  });
  await app.page.click("button", "Later");
  await ask({ message: "Where?", requestedSchema: { type: "object", properties: { city: { type: "string" } } } });
  await questionReady(app);
  await app.page.evaluate(
    () =>
      new Promise((grabbed) => {
        window.overheard = "";
        addEventListener("message", ({ data }) => {
          if (data.grabbed) grabbed();
          window.overheard += data.overheard ?? "";
        });
        document.querySelector("iframe").contentWindow.postMessage("grab", "*");
      }),
  );
  await expect.poll(() => app.page.evaluate(() => document.querySelectorAll("iframe").length)).toBe(0);
  await app.type("Kyoto");
  expect(await (await app.page.find("textbox", "city")).property("value")).toBe("Kyoto");
  expect(await app.page.evaluate(() => window.overheard)).toBe("");
});
