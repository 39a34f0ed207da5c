// What a server's own page cannot do in the real window. It is the packs' probe, whose controls are in
// panel-isolation.test.mjs.
import { expect, test } from "vitest";
import { NAVIGATION, NETWORK, packHtml, READING, startSites } from "../packs/support.mjs";
import { pressGuarded, serverWithPage, showApp, showTool } from "./harness/apps.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { clickInPanel, ERAS, insidePanel, notingBrowser } from "./harness/panels.mjs";
import { rpc, startTool } from "./harness/servers.mjs";
import { expectText } from "./harness/steps.mjs";

const WORKED = { type: "object", properties: { worked: { type: "array", items: { type: "string" } } } };
const pick = (urls, names) => Object.fromEntries(names.map((name) => [name, urls[name]]));
const apps = async (app, request) => (await rpc(app, { type: "app", request })).value;

async function startLab({ csp, html = "", protocol, theme } = {}) {
  const desktop = await startDesktop({ theme });
  const { BROWSER, links } = notingBrowser(desktop);
  const lab = { ...serverWithPage(desktop, { text: packHtml("probe") + html, _meta: { ui: { csp } } }), protocol };
  return Object.assign(await desktop.launch({ servers: { lab }, env: { BROWSER } }), { links });
}

function asking(probe) {
  const _meta = { ui: { resourceUri: "ui://lab/page.html" }, probe };
  return { request: JSON.stringify({ message: "Probing", requestedSchema: WORKED, _meta }) };
}

/** Runs probes in the page of the tool `show`, and gives those that seemed to work. */
const probe = (app, probes) => insidePanel(app, () => app.page.evaluate((wanted) => run(wanted), probes));

/** The answers that reached the server. A result shows each twice. */
const answered = async (app) => (await app.page.text()).replace(/\s/g, "").match(/"worked":\[[^\]]*\]/g) ?? [];

test.each(ERAS)(
  "a question's page reaches no site, parent or storage, and cannot navigate, in %s",
  async (protocol) => {
    const app = await startLab({ protocol });
    const { urls, reached } = await startSites([...NETWORK, ...NAVIGATION]);
    await showTool(app, "lab", "ask", asking({ ...READING, hiddenFrame: 0, ...pick(urls, NETWORK) }));
    await pressGuarded(app, /^Allow$/);
    await expect.poll(async () => [...new Set(await answered(app))]).toEqual(['"worked":[]']);

    const address = await app.page.evaluate(() => location.href);
    for (const name of NAVIGATION) {
      const before = (await answered(app)).length;
      await startTool(app, "lab", "ask", asking(pick(urls, [name])));
      const isOver = async () =>
        (await app.page.text()).includes("It tried to leave its page.") || (await answered(app)).length > before;
      await app.program.until(`the end of ${name}`, isOver);
      await rpc(app, { type: "declineAll", server: "lab" });
      await expect.poll(() => app.page.all("dialog")).toEqual([]);
    }
    expect(reached()).toEqual([]);
    expect(await app.page.evaluate(() => location.href)).toBe(address);
    expect(app.links()).toEqual([]);
  },
);

test("a tool's page reaches the sites that it declared and no other, even with eval and workers", async () => {
  const [declared, others] = [await startSites(NETWORK), await startSites(NETWORK)];
  const of = (...names) => names.map((name) => declared.urls[name]);
  const csp = {
    connectDomains: [...of("fetch", "worker"), `${declared.urls.beacon}; connect-src *; img-src *`],
    resourceDomains: of("image", "script", "style"),
    frameDomains: of("frame"),
  };
  const app = await startLab({ csp, theme: "dark" });
  await showTool(app, "lab", "show");
  await expectText(app, declared.urls.fetch.slice(0, -1));
  await app.screenshot("app-consent-dark");
  await pressGuarded(app, /^Allow$/);
  await probe(app, { ...others.urls, ...READING });
  await probe(app, declared.urls);
  await expect.poll(declared.reached).toEqual(["fetch", "image", "script", "style"]);
  await expectText(app, "Midcall blocked a request to");
  await app.screenshot("app-blocked-dark");

  await pressGuarded(app, "Allow and reload");
  await expect.poll(async () => (await apps(app, { type: "list" }))[0].dynamicCode).toBe(true);
  await expect.poll(() => app.page.text()).not.toContain("generated code");
  expect(await probe(app, { ...others.urls, ...READING })).toEqual([]);
  await probe(app, declared.urls);
  await expect.poll(declared.reached).toEqual(["fetch", "image", "script", "style", "worker"]);
  expect(others.reached()).toEqual([]);
});

test("a tool's page can neither call the host nor answer a question", async () => {
  const app = await startLab();
  const ways = ["messageHandler", "invoke", "ipcScheme"];
  const { urls } = await startSites(ways);
  await showApp(app, "lab", "show");
  await startTool(app, "lab", "ask", { request: JSON.stringify({ message: "The question", requestedSchema: WORKED }) });
  await app.page.click("button", "Later");
  const through = (request) => Object.fromEntries(ways.map((way) => [way, { request: request(way) }]));
  const opening = through((way) => ({ type: "openLink", url: urls[way] }));
  const declining = through(() => ({ type: "answer", id: 1, answer: { type: "decline" } }));
  expect(await probe(app, opening)).toEqual([]);
  expect(await probe(app, { ...declining, forgedReplies: { question: 1 } })).toEqual([]);
  await app.page.click("button", "Questions");
  await expectText(app, "The question");
  expect(await app.page.text()).not.toContain("Declined");
  expect(app.links()).toEqual([]);
});

test("a tool's page that hangs the window stays closed until it is tried again", async () => {
  const app = await startLab({ html: '<button onclick="for (;;);">Hang</button>' });
  await showApp(app, "lab", "show");
  const page = () => app.children().find(({ name }) => name.startsWith("WebKitWebProc"))?.pid;
  const hung = page();
  await clickInPanel(app, "button", "Hang");
  await app.program.until("a new page", () => page() && page() !== hung);
  await app.join();
  await showTool(app, "lab", "show");
  await expectText(app, "It stopped responding.");
  await app.screenshot("app-failed");
  await app.page.click("button", "Try again");
  await insidePanel(app, () => app.page.find("button", "Hang"));
});
