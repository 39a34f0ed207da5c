// The example servers of MCP Apps, and a FastMCP app, in the real window.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./harness/app.mjs";
import { pressGuarded, showApp, showTool } from "./harness/apps.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { expectInPanel, insidePanel, notingBrowser } from "./harness/panels.mjs";
import { rpc } from "./harness/servers.mjs";
import { expectText, openSettingsPage } from "./harness/steps.mjs";

/** One red page. It has no text, because the viewer would fetch fonts for that. */
const RED_PDF = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Contents 4 0 R>> endobj
4 0 obj <</Length 25>> stream
1 0 0 rg 0 0 200 200 re f
endstream endobj
trailer <</Root 1 0 R>>
%%EOF`;

function example(name, ...args) {
  const program = join(ROOT, `tests/node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  return { command: process.execPath, args: [program, "--stdio", ...args] };
}

const examples = (...names) => Object.fromEntries(names.map((name) => [name, example(name)]));
const inApp = (app, work) => insidePanel(app, () => app.page.evaluate(work));

async function clickInApp(app, name) {
  // A call's card that has just grown is scrolled into view with the next frame, which would move the button.
  await app.page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))));
  await insidePanel(app, () => app.page.click("button", name));
}

/** The calls that apps have made, as "server name status". */
async function callsOfApps(app) {
  const { calls } = await rpc(app, {
    type: "listActivity",
    filter: { query: "", server: null, only: null },
    limit: 99,
  });
  const own = calls.filter(({ startedBy }) => startedBy.type === "app");
  return own.map(({ target, status }) => `${target.server} ${target.name} ${status}`);
}

const expectCall = (app, call) => expect.poll(() => callsOfApps(app)).toContain(`${call} done`);

function expectDrawing(app) {
  const isDrawnOn = () => {
    const canvas = document.querySelector("canvas");
    return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  };
  return expect.poll(() => inApp(app, isDrawnOn)).toBe(true);
}

test("the two basic examples call their tool, log and open a link", async () => {
  const desktop = await startDesktop();
  const { BROWSER, links } = notingBrowser(desktop);
  const servers = examples("basic-react", "basic-vanillajs");
  const app = await desktop.launch({ servers, env: { BROWSER } });
  for (const [index, server] of Object.keys(servers).entries()) {
    await showApp(app, server, "get-time");
    const time = async () => (await inApp(app, () => document.body.textContent)).match(/\d{4}-[\d-]+T[\d:.]+Z/)?.[0];
    const first = await app.program.until("the time", time);
    await expectText(app, first);
    await clickInApp(app, "Get Server Time");
    await expect.poll(time).not.toBe(first);
    await expectCall(app, `${server} get-time`);
    await clickInApp(app, "Send Log");
    await expectText(app, "The app’s log");
    await clickInApp(app, "Open Link");
    await app.page.find("region", "Open a page");
    await app.screenshot("app-link");
    await pressGuarded(app, "Open in browser");
    await expect.poll(links).toEqual(Array(index + 1).fill("https://modelcontextprotocol.io/"));
  }
});

test("the examples with charts draw their data, inline and at full size", async () => {
  const desktop = await startDesktop({ theme: "dark" });
  const app = await desktop.launch({ servers: examples("budget-allocator", "scenario-modeler", "cohort-heatmap") });
  await showApp(app, "budget-allocator", "get-budget-data");
  await expectInPanel(app, "Engineering");
  await expectDrawing(app);
  expect(await app.page.text()).not.toContain("generated code");
  await app.screenshot("app-inline-dark");

  await showApp(app, "cohort-heatmap", "get-cohort-data");
  await expectInPanel(app, "M11");
  await expectCall(app, "cohort-heatmap get-cohort-data");

  await showApp(app, "scenario-modeler", "get-scenario-data");
  await expectInPanel(app, "$63.4K");
  await expectDrawing(app);
  await app.page.click("button", "Full size");
  await expect.poll(() => inApp(app, () => innerWidth)).toBe(await app.page.evaluate(() => innerWidth));
  await app.screenshot("app-full-size-dark");
  await app.page.click("button", "Exit full size");
  await openSettingsPage(app, "Panels");
  await expectText(app, "Can reach no site");
  await app.screenshot("app-settings-dark");
});

test("the examples with tools that only their app may call", async () => {
  const desktop = await startDesktop();
  const log = desktop.write("debug.log", "");
  const app = await desktop.launch({
    servers: { ...examples("system-monitor"), debug: example("debug", `--log-file=${log}`) },
  });
  await showApp(app, "system-monitor", "get-system-info");
  await expect.poll(() => insidePanel(app, () => app.page.text())).toMatch(/[\d.]+ .B \/ [\d.]+ GB/);
  await expectCall(app, "system-monitor poll-system-stats");

  await showApp(app, "debug", "debug-tool");
  await expectInPanel(app, "ontoolresult:");
  await app.page.click("button", "Close app");
  await app.page.find("button", "Show app");
  expect(readFileSync(log, "utf8")).toMatch(/ontoolinput.*ontoolresult/s);
  await expect.poll(() => readFileSync(log, "utf8")).toContain("onteardown");
});

test("a FastMCP app's button runs its tool", async () => {
  const { fastmcp_app } = JSON.parse(readFileSync(join(ROOT, "target/test-tools/servers.json"), "utf8"));
  const app = await (await startDesktop()).launch({ servers: { notes: fastmcp_app } });
  await showApp(app, "notes", "notes");
  await clickInApp(app, "Save");
  await expectCall(app, "notes save");
  expect(await app.page.text()).not.toContain("generated code");
  await app.screenshot("app-fastmcp");
});

test("the examples that need eval or a worker say so, and work once that is allowed", async () => {
  const desktop = await startDesktop();
  const pdf = desktop.write("red.pdf", RED_PDF);
  const app = await desktop.launch({ servers: { ...examples("threejs"), pdf: example("pdf", pdf) } });

  const code = 'document.title = "Ran with " + typeof THREE.Scene';
  await showApp(app, "threejs", "show_threejs_scene", { code });
  await expectText(app, "Midcall stopped this app from running generated code");
  await app.screenshot("app-needs-eval");
  await pressGuarded(app, "Allow and reload");
  await expect.poll(() => inApp(app, () => document.title)).toBe("Ran with function");

  await showTool(app, "pdf", "display_pdf", { url: pdf });
  await expectText(app, "https://unpkg.com");
  await app.screenshot("app-consent");
  await pressGuarded(app, /^Allow$/);
  await pressGuarded(app, "Allow and reload");
  const colour = () => [...document.querySelector("canvas").getContext("2d").getImageData(20, 20, 1, 1).data];
  await expect.poll(() => inApp(app, colour)).toEqual([255, 0, 0, 255]);
  await openSettingsPage(app, "Panels");
  await expectText(app, "Can reach https://unpkg.com");
  await app.screenshot("app-settings");
});
