// Bundles, and a registry on loopback that follows the published API.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { onTestFinished } from "vitest";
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

export async function openInstaller(options) {
  const app = await openApp(options);
  const home = join(app.home, "bundles");
  return {
    ...app,
    button: (name) => app.page.getByRole("button", { name, exact: true }),
    flow: app.page.getByRole("region", { name: "Install" }),
    folders: () => (existsSync(home) ? readdirSync(home).map((name) => join(home, name)) : []),
    saved: () => (existsSync(app.configPath) ? JSON.parse(readFileSync(app.configPath, "utf8")).mcpServers : {}),
    /** Takes a file, or a document, as far as its approval. `typed` has texts by field name. */
    async preview(file, typed = {}) {
      const base64 = Buffer.from(Buffer.isBuffer(file) ? file : JSON.stringify(file)).toString("base64");
      const { id } = await app.rpc({ type: "openInstall", source: { type: "file", name: "given", base64 } });
      const { name, form, updates } = await app.rpc({ type: "chooseInstall", id, way: 0 });
      const draft = form.fields.flatMap((it, at) =>
        it.name in typed ? [[at, { type: "text", text: typed[it.name] }]] : [],
      );
      const send = (approved) => app.rpc({ type: "install", id, name, draft, approved });
      const step = await send(null);
      const [approval] = step.approvals ?? [];
      return { ...step, ...approval, updates, send, approve: () => send(approval ? [approval.token] : []) };
    },
  };
}
