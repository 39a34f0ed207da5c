// A panel as a server's own page in another host, which is played by the official SDK of MCP Apps.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as official from "@modelcontextprotocol/ext-apps";
import { expect, onTestFinished, test } from "vitest";
import { bundle } from "../../ui/sdk/src/bundle.mjs";
import { ROOT } from "./bridge.mjs";
import { launchBrowser } from "./harness.mjs";
import { built, openPanel, SDK, variables } from "./sdk.support.mjs";

const TEMPLATE = readFileSync(`${SDK}template/react/src/panel.tsx`, "utf8");
const QUESTION = { message: "How did it go?", _meta: { ui: { resourceUri: "ui://imports/feedback.html" } } };
const SHAPES = {
  "ui/initialize": official.McpUiInitializeRequestSchema,
  "ui/notifications/initialized": official.McpUiInitializedNotificationSchema,
  "ui/notifications/size-changed": official.McpUiSizeChangedNotificationSchema,
  "ui/set-view-state": official.McpUiSetViewStateRequestSchema,
};

// The bridge has no call for the draft's `elicitation/create`, so that goes past it.
const HOST = `import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
  window.load = async (html, hostContext) => {
    const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts allow-forms", height: 400 });
    const page = document.body.appendChild(frame).contentWindow;
    window.heard = [];
    addEventListener("message", ({ data }) => heard.push(data));
    window.ask = (params) => page.postMessage({ jsonrpc: "2.0", id: "q", method: "elicitation/create", params }, "*");
    window.bridge = new AppBridge(null, { name: "Other", version: "1" }, { viewState: { maxBytes: 1000 } }, { hostContext });
    bridge.onsetviewstate = async ({ state }) => ((window.state = state), {});
    const started = new Promise((resolve) => (bridge.oninitialized = resolve));
    await bridge.connect(new PostMessageTransport(page, page));
    frame.srcdoc = html;
    await started;
  };`;

test("the official bridge starts the page, themes it, keeps its state and tears it down", async () => {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const resolveDir = join(ROOT, "tests");
  await page.setContent(
    await bundle(resolveDir, "", { entryPoints: undefined, stdin: { contents: HOST, resolveDir } }),
  );
  const styles = { variables: { "--color-text-primary": "rgb(1, 2, 3)" } };
  const context = { theme: "dark", styles, viewState: { comment: "Earlier" } };
  await page.evaluate((args) => load(...args), [await built(TEMPLATE), context]);
  await page.evaluate((params) => ask(params), QUESTION);

  const frame = page.frames()[1];
  await frame.getByRole("slider").press("End");
  await expect.poll(() => page.evaluate(() => window.state)).toEqual({ comment: "Earlier", rating: 5 });
  const colours = await frame.evaluate(() => {
    const { color, backgroundColor } = getComputedStyle(document.body);
    return [color, backgroundColor];
  });
  expect(colours).toEqual(["rgb(1, 2, 3)", "rgb(25, 27, 31)"]);
  await frame.getByRole("button", { name: "Send" }).click();
  expect(await page.evaluate(() => bridge.teardownResource({}))).toEqual({});

  const heard = await page.evaluate(() => window.heard);
  const answers = heard.filter(({ id }) => id === "q").map(({ result }) => result);
  expect(answers).toEqual([{ action: "accept", content: { rating: 5, comment: "Earlier" } }]);
  expect(heard[0].params.appCapabilities).toEqual({ elicitation: {} });
  const sent = heard.filter(({ method }) => method);
  expect(new Set(sent.map(({ method }) => method))).toEqual(new Set(Object.keys(SHAPES)));
  for (const { method, params } of sent) SHAPES[method].parse({ method, params });
});

test("a page with several panels does not guess which one is meant", async () => {
  const { ask, next } = await openPanel(await built(`${TEMPLATE} useElicit("my-pack:other", Feedback);`));
  await ask(QUESTION);
  expect((await next()).error.message).toContain("needs a _meta.handlerType");
});

test.each(["light", "dark"])("a host that gives no variables gets Midcall's own, in %s", async (theme) => {
  const { frame, next, send } = await openPanel(await built(TEMPLATE));
  await next("ui/notifications/initialized");
  await frame.evaluate(() => document.documentElement.removeAttribute("style"));
  await send({ method: "ui/notifications/host-context-changed", params: { theme, styles: {} } });
  const set = () => {
    const { style } = document.documentElement;
    const names = [...style].filter((name) => name.startsWith("--"));
    return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));
  };
  await expect.poll(() => frame.evaluate(set)).toEqual(variables(theme));
});
