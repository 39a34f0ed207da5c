// Midcall's end of the panel protocol and nothing else, so that a test sees each message and can send any.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import axeCore from "axe-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { bundle } from "../../ui/sdk/src/bundle.mjs";
import { launchBrowser } from "./harness.mjs";

export const SDK = fileURLToPath(new URL("../../ui/sdk/", import.meta.url));
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";

let browser;
afterAll(async () => {
  await (await browser)?.close();
  browser = undefined;
});

/** The HTML of a panel with this TSX source. */
export const built = (contents) =>
  bundle(SDK, "", { entryPoints: undefined, stdin: { contents, loader: "tsx", resolveDir: SDK } });

export function variables(theme) {
  const [light, dark] = readFileSync(`${SDK}../src/styles/tokens.css`, "utf8").split("@media");
  const declarations = (theme === "dark" ? light + dark : light).matchAll(/(--[\w-]+): ([^;]+);/g);
  return Object.fromEntries([...declarations].map(([, name, value]) => [name, value]));
}

function installHost({ html, hostContext }) {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", srcdoc: html });
  frame.style = "display: block; width: 100%; height: 400px; border: 0";
  document.documentElement.style = `color-scheme: ${hostContext.theme}; background: ${hostContext.styles.variables["--surface"]}`;
  window.received = [];
  window.send = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
  window.addEventListener("message", ({ data }) => {
    window.received.push(data);
    if (data.method === "ui/initialize") window.send({ id: data.id, result: { hostContext } });
    if (data.method === "ui/notifications/size-changed") frame.style.height = `${data.params.height}px`;
  });
  document.body.append(frame);
}

/** Loads a panel into a sandboxed frame. The test fails if the browser blocks anything that the panel does. */
export async function openPanel(html, { theme = "light", width = 544 } = {}) {
  browser ??= launchBrowser();
  const page = await (await browser).newPage({ viewport: { width, height: 600 } });
  const blocked = [];
  page.on("console", (message) => /^Blocked|Security Policy/.test(message.text()) && blocked.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(blocked).toEqual([]);
  });
  await page.setContent(`<!doctype html><meta http-equiv="content-security-policy" content="${POLICY}"><body>`);
  const hostContext = { theme, locale: "en-GB", styles: { variables: variables(theme) } };
  await page.evaluate(installHost, { html, hostContext });
  const frame = await (await page.waitForSelector("iframe")).contentFrame();

  const received = () => page.evaluate(() => window.received);
  const send = (message) => page.evaluate((sent) => window.send(sent), message);
  const seen = new Map();
  /** The next message with this method that has not been taken yet. With no method, the next response. */
  async function next(method) {
    const index = seen.get(method) ?? 0;
    seen.set(method, index + 1);
    const find = async () => (await received()).filter((message) => message.method === method)[index];
    await expect.poll(find, { message: `the panel sends ${method ?? "a response"}` }).toBeDefined();
    return find();
  }

  let asked = 0;
  return {
    page,
    frame,
    received,
    send,
    next,
    async ask(params, errors) {
      if (asked === 0) await next("ui/notifications/initialized");
      const _meta = { ...params._meta, "midcall/server": "travel", ...(errors && { "midcall/errors": errors }) };
      await send({ id: ++asked, method: "elicitation/create", params: { ...params, _meta } });
    },
    /** Answers the panel's next request with this method, and returns its params. */
    async serve(method, response) {
      const { id, params } = await next(method);
      await send({ id, ...response });
      return params;
    },
    async axeViolations() {
      await frame.evaluate(axeCore.source);
      // These judge a whole page's outline, which belongs to the app around the frame.
      const off = { enabled: false };
      const rules = { region: off, "landmark-one-main": off, "page-has-heading-one": off };
      const { violations } = await frame.evaluate((options) => window.axe.run(options), { rules });
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html: element }) => `${id}: ${element}`));
    },
  };
}
