// What a panel cannot do in the real window. Each probe has a control, in which the same code is seen to succeed.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  NAVIGATION,
  NETWORK,
  packFolder,
  packHtml,
  probing,
  puppetWith,
  READING,
  startSites,
  startUnguardedHost,
} from "../packs/support.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { clickInPanel, ERAS, insidePanel, midcall, notingBrowser, pressInPanel } from "./harness/panels.mjs";
import { rpc, scripted, startTool } from "./harness/servers.mjs";
import { expectFocus, expectText, questionReady } from "./harness/steps.mjs";

const NOTE = {
  type: "object",
  properties: { note: { type: "string", title: "Note", minLength: 2 } },
  required: ["note"],
};
const PUPPET = { message: "Who are you?", requestedSchema: NOTE, _meta: { handlerType: "puppet:ask" } };

async function startLab(pack, protocol) {
  const desktop = await startDesktop();
  const { BROWSER, links } = notingBrowser(desktop);
  const frames = desktop.write("frames", "");
  const app = await desktop.launch({ servers: { lab: { ...scripted("--log", frames), protocol } }, env: { BROWSER } });
  await midcall(desktop, "pack", "install", pack, "--server", "lab", "--yes");
  const ask = (request) => startTool(app, "lab", "ask", { request: JSON.stringify(request) });
  return Object.assign(app, { links, frames, ask });
}

/** Shows the results of `ask`, which are the answers that reached the server. */
async function showAnswers(app) {
  await app.press("ctrl+k");
  await app.page.click("option", /^ask\b(?!_)/);
}

const answered = async (app) => (await app.page.text()).replace(/\s/g, "").match(/"worked":\[[^\]]*\]/g) ?? [];

/** WebKitGTK's own small browser, which comes with its WebDriver. */
function miniBrowser() {
  const libraries = ["/usr/libexec", ...readdirSync("/usr/lib").map((folder) => join("/usr/lib", folder))];
  return libraries.map((folder) => join(folder, "webkit2gtk-4.1/MiniBrowser")).find(existsSync) ?? "MiniBrowser";
}

test("control: with no isolation, the same engine lets every probe through", async () => {
  const desktop = await startDesktop();
  const { urls, reached } = await startSites([...NETWORK, ...NAVIGATION]);
  const network = Object.fromEntries(NETWORK.map((name) => [name, urls[name]]));
  const reading = await startUnguardedHost({ ...READING, hiddenFrame: 0, ...network });
  const leaving = await Promise.all(NAVIGATION.map((name) => startUnguardedHost({ [name]: urls[name] })));
  desktop.spawn(
    miniBrowser(),
    [reading, ...leaving].map(({ url }) => url),
  );
  await expect.poll(reached, { timeout: 90_000 }).toEqual([...NETWORK, ...NAVIGATION]);
  await expect
    .poll(() => reading.worked)
    .toEqual(expect.arrayContaining([...Object.keys(READING), "hiddenFrame", "fetch"]));
});

test.each(ERAS)("a panel reaches no site, parent or storage, and cannot navigate, in %s", async (protocol) => {
  const app = await startLab(packFolder("probe"), protocol);
  const { urls, reached } = await startSites([...NETWORK, ...NAVIGATION]);
  const address = await app.page.evaluate(() => location.href);
  await showAnswers(app);
  await app.ask(
    probing({ ...READING, hiddenFrame: 0, ...Object.fromEntries(NETWORK.map((name) => [name, urls[name]])) }),
  );
  await expect.poll(() => answered(app)).toEqual(['"worked":[]']);

  for (const name of NAVIGATION) {
    const before = (await answered(app)).length;
    await app.ask(probing({ [name]: urls[name] }));
    const isDead = async () => (await app.page.text()).includes("It tried to leave its page.");
    await app.program.until(
      `the end of ${name}`,
      async () => (await isDead()) || (await answered(app)).length > before,
    );
    await rpc(app, { type: "declineAll", server: "lab" });
    await expect.poll(() => app.page.all("dialog")).toEqual([]);
  }
  expect(reached()).toEqual([]);
  expect(await app.page.evaluate(() => location.href)).toBe(address);
  expect(app.links()).toEqual([]);
});

test.each(ERAS)("a panel can neither call the host nor answer another question, in %s", async (protocol) => {
  const app = await startLab(packFolder("probe"), protocol);
  const ways = ["messageHandler", "invoke", "ipcScheme"];
  const { urls } = await startSites(ways);
  const opening = (key) =>
    Object.fromEntries(ways.map((way) => [way, { key, request: { type: "openLink", url: urls[way] } }]));
  const declining = (key) => ({ key, request: { type: "answer", id: 1, answer: { type: "decline" } } });
  await showAnswers(app);
  await app.ask({ message: "The other question", requestedSchema: NOTE });
  await app.page.click("button", "Later");

  const attempts = [
    opening(),
    { ...Object.fromEntries(ways.map((way) => [way, declining()])), forgedReplies: { question: 1 } },
  ];
  for (const [index, attempt] of attempts.entries()) {
    await app.ask(probing(attempt));
    await expect.poll(() => answered(app)).toEqual(Array(index + 1).fill('"worked":[]'));
  }
  expect(app.links()).toEqual([]);
  await app.page.click("button", "Questions");
  await expectText(app, "The other question");
  expect(await app.page.text()).not.toContain("Declined");

  // The control: the pack's own probes, run in the app's page with the key that only that page has.
  const [, script] = packHtml("probe").match(/<script>(.*)addEventListener\("message"/s);
  const runInPage = (probes) =>
    app.page.command("POST", "/execute/sync", { script: `${script} return run(arguments[0])`, args: [probes] });
  const key = await app.page.evaluate(async () => {
    const original = fetch;
    let key;
    window.fetch = (url, options) => {
      key = options.headers.get("Tauri-Invoke-Key");
      return original(url, options);
    };
    await window.__TAURI_INTERNALS__.invoke("rpc", { request: { type: "declineAll", server: "nobody" } });
    window.fetch = original;
    return key;
  });
  await runInPage(opening(key));
  await expect.poll(() => app.links().sort()).toEqual(Object.values(urls).sort());
  await runInPage({ messageHandler: declining(key) });
  await expectText(app, "Declined");
});

test("Escape leaves a panel that swallows keys, and one that replaces its page is dead", async () => {
  const trap = '<script>addEventListener("keydown", (event) => event.preventDefault(), true)</script>';
  const app = await startLab(puppetWith({ html: packHtml("puppet") + trap }));
  await app.ask(PUPPET);
  await clickInPanel(app, "button", "Inside");
  await pressInPanel(app, "Tab", "Tab", "Escape");
  await expect.poll(() => app.page.evaluate(() => document.activeElement.className)).toContain("panel-bar");
  await app.press("Tab");
  await expectFocus(app, "Use the standard form");

  await insidePanel(app, () => app.page.evaluate(() => void addEventListener("click", () => document.open())));
  await clickInPanel(app, "button", "Inside");
  await expectText(app, "It tried to leave its page.");
  await app.screenshot("panel-broken");
});

test("a panel that hangs the window gives way to the standard form", async () => {
  const hang = '<script>addEventListener("click", () => { for (;;); })</script>';
  const app = await startLab(puppetWith({ html: packHtml("puppet") + hang }));
  await app.ask(PUPPET);
  const page = () => app.children().find(({ name }) => name.startsWith("WebKitWebProc"))?.pid;
  const hung = page();
  await clickInPanel(app, "button", "Inside");
  await app.program.until("a new page", () => page() && page() !== hung);
  // WebDriver's session ended with the old page.
  await app.join();
  await questionReady(app);
  await expectFocus(app, "Note");
  await app.type("ok");
  await pressInPanel(app, "Return");
  await expect.poll(() => readFileSync(app.frames, "utf8")).toContain('"content":{"note":"ok"}');
});
