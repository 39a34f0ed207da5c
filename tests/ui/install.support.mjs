// Bundles, and a registry on loopback that follows the published API.
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { expect, onTestFinished } from "vitest";
import { asInput, startBridge } from "./bridge.mjs";
import { openApp } from "./harness.mjs";

export const sample = (name) => JSON.parse(readFileSync(new URL(`../install/${name}`, import.meta.url), "utf8"));

const numbers = (...values) => Buffer.from(new Uint32Array(values).buffer);

/** `files` has each name's content, or its content and Unix mode. */
export function zip(files) {
  const [body, index] = [[], []];
  for (const [path, file] of Object.entries(files)) {
    const [content, mode = 0o100644] = Array.isArray(file) ? file : [file];
    const [name, data] = [Buffer.from(path), Buffer.from(content)];
    const facts = Buffer.concat([
      numbers(20, 0),
      Buffer.from([33, 0]),
      numbers(crc32(data), data.length, data.length, name.length),
    ]);
    const place = numbers(mode << 16, Buffer.concat(body).length);
    index.push(Buffer.from("PK\x01\x02\x14\x03"), facts, Buffer.alloc(6), place, name);
    body.push(Buffer.from("PK\x03\x04"), facts, name, data);
  }
  const [entries, list] = [Buffer.concat(body), Buffer.concat(index)];
  const end = numbers(0x06054b50, 0, Object.keys(files).length * 0x10001, list.length, entries.length);
  return Buffer.concat([entries, list, end, Buffer.alloc(2)]);
}

// It notes how it was started, and then is the scripted server.
const MAIN = `import { writeFileSync } from "node:fs";
const { KEY, LIMIT, TAG } = process.env;
writeFileSync("started.json", JSON.stringify({ args: process.argv.splice(2), KEY, LIMIT, TAG }));
await import("${new URL("../servers/scripted.mjs", import.meta.url)}");`;

export const bundle = (changes = {}, files = {}) =>
  zip({
    "manifest.json": JSON.stringify({ ...sample("manifest.json"), ...changes }),
    "server/main.mjs": MAIN,
    ...files,
  });

/** It serves two of `listed` a page, and `files` by path. */
export async function startRegistry(listed, files = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    if (pathname !== "/v0.1/servers") return response.writeHead(files[pathname] ? 200 : 404).end(files[pathname]);
    const found = listed.filter(({ name }) => name.includes(searchParams.get("search") ?? ""));
    const start = found.findIndex(({ name }) => `${name}:+&` === searchParams.get("cursor")) + 1;
    const servers = found.slice(start, start + 2).map(({ status = "active", ...server }) => ({
      server,
      _meta: { "io.modelcontextprotocol.registry/official": { status, isLatest: true } },
    }));
    const nextCursor = start + 2 < found.length ? `${found[start + 1].name}:+&` : undefined;
    response.end(JSON.stringify({ servers, metadata: { count: servers.length, nextCursor } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, stop };
}

function installSteps({ home, rpc, snapshot }) {
  const [bundles, configPath] = [join(home, "bundles"), join(home, "mcp.json")];
  /** Takes a file, or a document, as far as its approval. `typed` has values by field name. */
  async function preview(file, typed = {}, givenName = undefined) {
    const base64 = Buffer.from(Buffer.isBuffer(file) ? file : JSON.stringify(file)).toString("base64");
    const { id } = await rpc({ type: "openInstall", source: { type: "file", name: "given", base64 } });
    const chosen = await rpc({ type: "chooseInstall", id, way: 0 });
    const input = (value) => (Array.isArray(value) ? { type: "list", rows: value.map(asInput) } : asInput(value));
    const draft = chosen.form.fields.flatMap((it, at) => (it.name in typed ? [[at, input(typed[it.name])]] : []));
    const send = (approved) => rpc({ type: "install", id, name: givenName ?? chosen.name, draft, approved });
    const step = await send(null);
    const [approval] = step.approvals ?? [];
    return { ...chosen, ...step, ...approval, send, approve: () => send(approval ? [approval.token] : []) };
  }
  const state = async (name) => (await snapshot()).servers.find((server) => server.name === name)?.state;
  const connected = (name) => expect.poll(() => state(name)).toMatchObject({ type: "connected" });
  return {
    configPath,
    preview,
    connected,
    folders: () => (existsSync(bundles) ? readdirSync(bundles).map((name) => join(bundles, name)) : []),
    saved: () => (existsSync(configPath) ? JSON.parse(readFileSync(configPath, "utf8")).mcpServers : {}),
    /** Returns once the server runs. */
    async install(file, typed, name) {
      const offer = await preview(file, typed, name);
      expect(await offer.approve()).toEqual({ type: "saved" });
      await connected(name ?? offer.name);
      return offer;
    },
  };
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "midcall-install-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The host without a window, until the test ends. */
export function startInstaller({ home = scratchFolder(), env } = {}) {
  const bridge = startBridge(home, { env });
  onTestFinished(() => bridge.stop());
  return { ...bridge, home, ...installSteps({ home, ...bridge }) };
}

export async function openInstaller(options) {
  const app = await openApp(options);
  return {
    ...app,
    ...installSteps(app),
    button: (name) => app.page.getByRole("button", { name, exact: true }),
    flow: app.page.getByRole("region", { name: "Install" }),
  };
}
