// Packs and loopback sites for the tests of panels, in Chromium and in the window.
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const packFolder = (name) => fileURLToPath(new URL(name, import.meta.url));
export const packHtml = (name) => readFileSync(join(packFolder(name), "panel.html"), "utf8");

export const NETWORK = "fetch beacon socket image script style preconnect frame nested worker".split(" ");
export const NAVIGATION = ["location", "refresh", "link", "form", "top"];
export const READING = { parent: 0, localStorage: 0, sessionStorage: 0, indexedDB: 0, cookie: 0 };

export const probing = (probe) => ({ message: "Probing", _meta: { handlerType: "probe:ask", probe } });

/** A copy of the puppet with other HTML or other keys in its manifest, until the test ends. */
export function puppetWith({ html, ...keys }) {
  const folder = mkdtempSync(join(tmpdir(), "midcall-pack-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(packFolder("puppet"), folder, { recursive: true });
  const manifest = join(folder, "pack.json");
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), ...keys }));
  if (html) writeFileSync(join(folder, "panel.html"), html);
  return folder;
}

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}/` };
}

/** A site for each probe. `reached()` names those that got so much as a connection. */
export async function startSites(names) {
  const reached = new Set();
  const urls = {};
  for (const name of names) {
    const { server, url } = await listen((_, response) => response.end("outside"));
    server.on("connection", () => reached.add(name));
    urls[name] = url;
  }
  return { urls, reached: () => names.filter((name) => reached.has(name)) };
}

/** The control: a page that runs the probe pack in a frame with no isolation, and keeps its answer. */
export async function startUnguardedHost(probe) {
  const host = { worked: undefined };
  const page = `<title>Unguarded</title><script>
    onmessage = ({ data, source }) => {
      if (data.id === "hello") source.postMessage({ id: 1, method: "elicitation/create", params: ${JSON.stringify(probing(probe))} });
      if (data.id === 1) fetch("/worked?" + data.result.content.worked);
    };
  </script><iframe src="/panel"></iframe>`;
  const { url } = await listen(({ url }, response) => {
    if (url.startsWith("/worked?")) host.worked = url.slice("/worked?".length).split(",");
    response.setHeader("content-type", "text/html").end(url === "/panel" ? packHtml("probe") : page);
  });
  return Object.assign(host, { url });
}
