// Replies that are compressed, mislabelled or careless, and lists that go stale.
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { startClient } from "../clients/start.mjs";
import { deploy, failure, said, tool } from "../servers/deployment.mjs";
import { callOnce, hostOf, midcall } from "./deployment.support.mjs";

const SSE = { "content-type": "text/event-stream" };
/** Changes each reply to a request. `change` gives its body and more headers. */
const replying = (change) =>
  deploy({
    alter([status, frame, headers], request) {
      const [body, more] = frame?.result ? change(frame, request) : [frame];
      return [status, body, { ...headers, ...more }];
    },
  });

/** One block that is stored as it is. Node.js 20 has no compressor for it. */
function zstd(text) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
  header.writeUIntLE((Buffer.byteLength(text) << 3) | 1, 6, 3);
  return Buffer.concat([header, Buffer.from(text)]);
}

describe("a compressed reply", () => {
  test.each(Object.entries({ gzip: gzipSync, br: brotliCompressSync, deflate: deflateSync, zstd }))(
    "is read as %s, in a body and in a stream, though none was asked for",
    async (encoding, compress) => {
      const site = await replying((frame, { rpc }) => {
        const [text, kind] =
          rpc === "tools/call" ? [`data: ${JSON.stringify(frame)}\n\n`, SSE] : [JSON.stringify(frame)];
        return [compress(text), { "content-encoding": encoding, ...kind }];
      });
      expect((await callOnce({ url: site.url })).stdout).toBe("hello");
      expect(new Set(site.seen.map(({ headers }) => headers["accept-encoding"]))).toEqual(new Set(["identity"]));
    },
  );

  test.each([
    ["body", "", {}],
    ["stream", "data: ", SSE],
  ])("counts against the limit with its decoded size, in a %s", async (_, prefix, kind) => {
    const large = (id) => prefix + JSON.stringify({ jsonrpc: "2.0", id, result: said("a".repeat(17 << 20)) });
    const headers = { "content-encoding": "gzip", ...kind };
    const site = await deploy({
      door: ({ rpc, frame }) => rpc === "tools/call" && [200, gzipSync(large(frame.id)), headers],
    });
    expect((await callOnce({ url: site.url })).stderr).toContain("over the limit of 16 MiB");
  });
});

test.each([
  ["a null error", (frame) => [{ ...frame, error: null }]],
  ["an empty error and method", (frame) => [{ ...frame, error: "", method: "" }]],
  ["an error with empty parts", (frame) => [{ ...frame, error: { code: 0, message: "" } }]],
  ["a task with no id", (frame) => [{ ...frame, result: { ...frame.result, task: { taskId: "" } } }]],
  ["no jsonrpc", ({ id, result }) => [{ id, result }]],
  ["a wrong id", (frame) => [{ ...frame, id: 4711 }]],
  ["an array around it", (frame) => [[frame]]],
  [
    "empty keys in its result",
    (frame) => [{ ...frame, result: { ...frame.result, _meta: null, resultType: "", nextCursor: null } }],
  ],
  ["events labelled as JSON", (frame) => [`event: message\ndata: ${JSON.stringify(frame)}\n\n`]],
  ["JSON labelled as events", (frame) => [frame, SSE]],
])("a reply may have %s", async (_, change) => {
  const site = await replying(change);
  const host = await hostOf({ url: site.url });
  expect([await host.run("hello"), await host.tools()]).toEqual(["hello", ["hello", "ask"]]);
});

test.each([
  ["an unknown method", gzipSync, { "content-encoding": "x-gzip" }],
  ["no header", gzipSync, {}],
  ["a header that is untrue", (text) => text, { "content-encoding": "gzip" }],
])("compression with %s is named as the cause", async (_, compress, headers) => {
  const site = await replying((frame) => [compress(JSON.stringify(frame)), headers]);
  expect((await callOnce({ url: site.url })).stderr).toContain("compressed");
});

test("nulls in a result do not reach an AI app, apart from those in its structure", async () => {
  const content = [{ type: "text", text: "", annotations: { priority: null }, _meta: null }];
  const result = { content, structuredContent: { title: null }, isError: null, _meta: null };
  const host = await hostOf({ url: (await deploy({ results: { "tools/call": () => result } })).url, gateway: true });
  await host.connected();
  expect(await startClient("TypeScript 2025", host.home).call("s__hello", {})).toEqual({
    content: [{ type: "text", text: "", annotations: {} }],
    structuredContent: { title: null },
  });
});

test("an empty session id is none", async () => {
  const alter = ([status, body]) => [status, body, { "mcp-session-id": "" }];
  const site = await deploy({ alter, door: (_, { sessions }) => void sessions.add(undefined) });
  expect((await callOnce({ url: site.url })).stdout).toBe("hello");
  expect(site.seen.filter(({ session }) => session !== undefined)).toEqual([]);
});

test("a handshake may have parts of any type", async () => {
  const capabilities = { tools: [tool("hello")], prompts: true, logging: null, experimental: [], resources: "" };
  const careless = {
    capabilities,
    serverInfo: { name: "careless", version: 1.5, icons: "" },
    instructions: [],
    _meta: "",
  };
  const results = {
    initialize: () => ({ protocolVersion: "2025-06-18", ...careless }),
    "prompts/list": () => ({ prompts: [{ name: "greet" }] }),
  };
  const host = await hostOf({ url: (await deploy({ results })).url });
  expect((await host.connected()).product).toBe("careless 1.5");
  await expect.poll(host.tools).toEqual(["hello", "ask", "greet"]);

  const discover = () => ({ supportedVersions: ["2026-07-28"], ...careless, ttlMs: "", cacheScope: "" });
  const modern = await hostOf({ url: (await deploy({ era: 2026, results: { "server/discover": discover } })).url });
  expect((await modern.connected()).protocol).toBe("2026-07-28");
});

test.each([
  ["the same page", () => ({ tools: [tool("a")], nextCursor: "" }), ["a"]],
  [
    "a next page",
    ({ cursor }) => (cursor === "" ? { tools: [tool("b")] } : { tools: [tool("a")], nextCursor: "" }),
    ["a", "b"],
  ],
  ["an error", ({ cursor }) => (cursor === "" ? undefined : { tools: [tool("a")], nextCursor: "" }), ["a"]],
])("an empty cursor may lead to %s", async (_, list, names) => {
  const host = await hostOf({ url: (await deploy({ results: { "tools/list": list } })).url });
  await host.connected();
  expect([await host.tools(), await host.catalog()]).toMatchObject([names, { problems: [], leftOut: [] }]);
});

const query = (region) =>
  tool("query", { inputSchema: { type: "object", properties: { region: { type: "string", ...region } } } });
const ROUTED = query({ "x-mcp-header": "Region" });

test("a careless tool harms no other, and one that is left out is named with the reason", async () => {
  const tools = [
    ROUTED,
    tool("quoted_hint", { annotations: { readOnlyHint: "true" }, description: null, outputSchema: [], icons: "" }),
    tool("no_schema", { inputSchema: null }),
    { ...query({ "x-mcp-header": "no spaces" }), name: "bad_header" },
    tool("deep", { inputSchema: JSON.parse(`${'{"items":'.repeat(200)}{}${"}".repeat(200)}`) }),
    null,
    tool("no_schema", { description: "Another one." }),
  ];
  const site = await deploy({ era: 2026, results: { "tools/list": () => ({ tools }) } });
  const host = await hostOf({ url: site.url, gateway: true });
  expect([await host.run("query", { region: "eu" }), await host.run("no_schema")]).toEqual(["query", "no_schema"]);
  expect(site.served("tools/call")[0].headers["mcp-param-region"]).toBe("eu");
  expect(await host.tools()).toEqual(["query", "quoted_hint", "no_schema"]);
  const { leftOut } = await host.catalog();
  expect(leftOut).toEqual(
    [/bad_header .*x-mcp-header/, /deep .*100 levels/, /Number 6 .*no name/, /no_schema .*same name/].map((it) =>
      expect.stringMatching(it),
    ),
  );
  await expect(startClient("TypeScript 2025", host.home).call("s__bad_header", {})).rejects.toThrow(leftOut[0]);
  expect((await midcall(host.home, ["tools", "s"])).stderr).toBe(`${leftOut.join("\n")}\n`);
  expect(await midcall(host.home, ["call", "s", "bad_header"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(leftOut[0]),
  });
});

describe("a 2026 server that announces no change", () => {
  async function changing(ttlMs) {
    const list = { tools: [query()], ttlMs };
    const lacksHeader = ({ rpc, headers }) =>
      rpc === "tools/call" && list.tools[0] === ROUTED && !headers["mcp-param-region"];
    const door = (request) => lacksHeader(request) && [400, failure(-32020, "Mcp-Param-Region is missing")];
    const site = await deploy({ era: 2026, door, results: { "tools/list": () => list } });
    const host = await hostOf({ url: site.url, gateway: true });
    await host.connected();
    return { list, site, host };
  }

  test("is listed again after a header mismatch, and the tool runs once", async () => {
    const { list, site, host } = await changing(3_600_000);
    list.tools = [ROUTED];
    expect(await host.run("query", { region: "eu" })).toBe("query");
    expect([site.served("tools/call").length, site.served("tools/list").length]).toEqual([1, 2]);
    expect(await host.run("query")).toContain("Mcp-Param-Region is missing");
    expect(site.served("tools/list")).toHaveLength(3);
  });

  test("is not listed again while its list is good", async () => {
    const { site, host } = await changing(3_600_000);
    await host.rpc({ type: "refreshLists" });
    await startClient("TypeScript 2025", host.home).list();
    await host.run("query");
    expect(site.served("tools/list")).toHaveLength(1);
  });

  test("is listed again once that has run out, for the window, a call and an AI app", async () => {
    const { list, host } = await changing(1);
    const add = (name) => list.tools.push(tool(name));
    add("seen");
    await expect.poll(() => host.rpc({ type: "refreshLists" }).then(host.tools)).toContain("seen");
    const client = startClient("TypeScript 2025", host.home);
    add("listed");
    expect((await client.list()).tools.map(({ name }) => name)).toContain("s__listed");
    add("called");
    expect((await client.call("s__called", {})).content).toEqual(said("called").content);
    add("before_a_call");
    await host.run("query");
    expect(await host.tools()).toContain("before_a_call");
  });
});
