// Sessions and streams, as real servers and the proxies in front of them treat them.
import { describe, expect, test } from "vitest";
import { deploy, failure, said } from "../servers/deployment.mjs";
import { callOnce, hostOf } from "./deployment.support.mjs";
import { found } from "./wrap.support.mjs";

const isStale = ({ session }, { sessions }) => session && !sessions.has(session);
const SSE = { "content-type": "text/event-stream" };

describe("a session that is forgotten", () => {
  test.each([
    ["400", [400, failure(-32000, "Bad Request: No valid session ID provided")]],
    ["400 and no body", [400]],
    ["401 and no challenge", [401, "Unauthorized: Session not found"]],
    ["401 and a challenge", [401, "", { "www-authenticate": 'Bearer error="invalid_token"' }]],
    ["410", [410]],
  ])("with %s is replaced, and the call runs once", async (_, refusal) => {
    const site = await deploy({ door: (request, site) => isStale(request, site) && refusal });
    const host = await hostOf({ url: site.url });
    await host.connected();
    site.sessions.clear();
    expect(await host.run("hello")).toBe("hello");
    expect([site.served("tools/call").length, (await host.server()).signIn]).toEqual([1, null]);
    expect(await host.askAndAnswer()).toBe("hello Ada");
  });

  test.each([
    ["503", [503, "Session not found"]],
    ["an error of JSON-RPC", [200, failure(-32005, "Session expired")]],
    ["a bare error in a stream", [200, 'event: message\ndata: {"error":"Session not found"}\n\n', SSE]],
  ])("with %s fails its call, which may have run, and is replaced for the next", async (_, refusal) => {
    const site = await deploy({ door: (request, site) => isStale(request, site) && refusal });
    const host = await hostOf({ url: site.url });
    await host.connected();
    site.sessions.clear();
    expect(await host.run("hello")).toMatch(/^failed: .*Session/);
    expect([await host.run("hello"), site.served("tools/call").length]).toEqual(["hello", 1]);
  });

  test.each([
    [404, false],
    [400, true],
  ])("does not make a tool run twice that failed with %i of its own", async (status, forgets) => {
    let runs = 0;
    function door({ frame, session }, { sessions }) {
      if (frame?.params?.name !== "hello" || !sessions.has(session) || ++runs > 1) return undefined;
      if (forgets) sessions.clear();
      return [status, { ...failure(-32000, "Mail sent, but its folder was not found"), id: frame.id }];
    }
    const host = await hostOf({ url: (await deploy({ door })).url });
    expect([await host.run("hello"), runs]).toEqual([expect.stringContaining("Mail sent"), 1]);
    expect([await host.run("hello"), runs]).toEqual(["hello", 2]);
  });

  test("is noticed on a server that answers a ping from anyone", async () => {
    const pong = ({ id }) => [200, { jsonrpc: "2.0", id, result: {} }];
    const door = (request, site) => isStale(request, site) && (request.rpc === "ping" ? pong(request.frame) : [400]);
    const site = await deploy({ door });
    const host = await hostOf({ url: site.url });
    await host.connected();
    site.sessions.clear();
    expect(await host.run("hello")).toBe("hello");
  });

  test.each([400, 200])("is not assumed when a tool's own error, with %i, speaks of one", async (status) => {
    const door = ({ frame }) => frame?.params?.name === "hello" && [status, failure(-32602, "Invalid session ID")];
    const site = await deploy({ door });
    const host = await hostOf({ url: site.url });
    await host.connected();
    const asking = await host.startTool("s", "ask");
    const question = await host.question();
    expect(await host.run("hello")).toContain("Invalid session ID");
    await host.submit(question, { name: "Ada" });
    expect(await host.outcomeOf(asking)).toBe("hello Ada");
    expect(site.seen.filter(({ frame }) => frame?.params?.name === "hello")).toHaveLength(1);
    expect(site.served("initialize")).toHaveLength(1);
  });
});

describe("the stream for questions", () => {
  async function refusing(refuses) {
    const site = await deploy({
      door: (request, site) => request.method === "GET" && site.isBroken && refuses(request),
    });
    const host = await hostOf({ url: site.url });
    await host.connected();
    await found(() => site.streams.size > 0);
    const refused = () => site.seen.filter(({ method }) => method === "GET").length - 1;
    function breakIt() {
      site.isBroken = true;
      site.breakStreams();
    }
    return { site, host, refused, breakIt };
  }

  test.each([200, 400, 404, 405, 409])("is opened again after it was refused with %i for a while", async (status) => {
    let left = 3;
    const { site, host, refused, breakIt } = await refusing(() => left-- > 0 && [status, "session already exists"]);
    breakIt();
    await found(() => refused() > 0);
    expect([await host.askAndAnswer(), site.served("initialize").length]).toEqual(["hello Ada", 1]);
  });

  test("gets a new session if it stays refused, and the call that waited runs there", async () => {
    const { site, host, refused, breakIt } = await refusing(({ session }) => session === "s1" && [409]);
    breakIt();
    await found(() => refused() > 0);
    expect([await host.askAndAnswer(), site.served("tools/call").length]).toEqual(["hello Ada", 1]);
    expect(site.seen.filter(({ method }) => method === "DELETE").map(({ session }) => session)).toEqual(["s1"]);
  });

  test("does not cost an open form its session, however long it is refused", async () => {
    const { host, refused, breakIt } = await refusing(() => [400]);
    const call = await host.startTool("s", "ask");
    const question = await host.question();
    breakIt();
    await found(() => refused() > 6);
    await host.submit(question, { name: "Ada" });
    expect(await host.outcomeOf(call)).toBe("hello Ada");
  });

  test("may be missing altogether, with 404", async () => {
    const site = await deploy({ door: ({ method }) => method === "GET" && [404, "<pre>Cannot GET /mcp</pre>"] });
    expect([await (await hostOf({ url: site.url })).run("hello"), site.served("initialize").length]).toEqual([
      "hello",
      1,
    ]);
  });
});

test("a load balancer's cookie goes back to it, beside the entry's own, and to no other server", async () => {
  const site = await deploy({
    door: ({ session, headers }) => session && !headers.cookie.includes("node=a") && [404],
    alter: ([status, body, headers]) => [status, body, { ...headers, "set-cookie": "node=a; Path=/; HttpOnly" }],
  });
  const other = await deploy();
  const host = await hostOf({ url: site.url, headers: { Cookie: "own=1" } });
  expect(await host.run("hello")).toBe("hello");
  expect(site.served("tools/call")[0].headers.cookie).toBe("own=1; node=a");
  const servers = await host.rpc({ type: "readServers", text: other.url });
  await host.rpc({ type: "saveServers", servers, replaces: null, approved: [] });
  await found(() => other.served("tools/list").length > 0);
  expect(other.seen.filter(({ headers }) => headers.cookie)).toEqual([]);
});

test("an error page that quotes a cookie does not pass it on", async () => {
  const site = await deploy({
    door: ({ rpc, headers }) => rpc === "tools/call" && [500, `Failed for ${headers.cookie}`],
    alter: ([status, body, headers]) => [status, body, { ...headers, "set-cookie": "node=planted-value" }],
  });
  expect((await callOnce({ url: site.url })).stderr).toContain("Failed for node=••••••••");
});

describe("Retry-After", () => {
  test("lets six calls through a limit of one at a time", async () => {
    let closedUntil = 0;
    function door({ rpc }) {
      if (rpc !== "tools/call") return undefined;
      if (performance.now() < closedUntil) return [429, "", { "retry-after": "1" }];
      closedUntil = performance.now() + 900;
    }
    const host = await hostOf({ url: (await deploy({ door })).url });
    expect(await Promise.all(Array.from({ length: 6 }, () => host.run("hello")))).toEqual(Array(6).fill("hello"));
  });

  test.each([
    [2025, "initialize", 429],
    [2025, "notifications/initialized", 429],
    [2025, "tools/list", 503],
    [2025, "tools/call", 429],
    [2026, "server/discover", 429],
  ])("is waited out in %i, for %s with %i", async (era, method, status) => {
    const times = [];
    const door = ({ rpc }) =>
      rpc === method && times.push(performance.now()) === 1 && [status, "", { "retry-after": "1" }];
    const site = await deploy({ era, door });
    expect(await callOnce({ url: site.url })).toMatchObject({ status: 0, stdout: "hello" });
    expect(times).toHaveLength(2);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
  });

  test("is waited out for an answer, which arrives once", async () => {
    let left = 1;
    const site = await deploy({
      door: ({ frame }) => frame?.result && left-- > 0 && [429, "", { "retry-after": "1" }],
    });
    const host = await hostOf({ url: site.url });
    await host.connected();
    expect([await host.askAndAnswer(), left]).toEqual(["hello Ada", -1]);
  });

  test("as a distant date puts the next try at connecting off until then", async () => {
    const then = Date.now() + 3_600_000;
    const site = await deploy({ door: () => [503, "", { "retry-after": new Date(then).toUTCString() }] });
    const { state } = await (await hostOf({ url: site.url })).settled();
    expect(state.retryAt).toBeGreaterThan(then - 2000);
    expect([state.cause, site.seen.length]).toEqual([expect.stringContaining("asks to wait"), 1]);
  });
});

test("one 502 during the handshake is passed over, but a tool is not called twice after one", async () => {
  const failed = new Set();
  const door = ({ rpc }) => rpc && !failed.has(rpc) && failed.add(rpc) && [502];
  const site = await deploy({ door, results: { "tools/call": () => said("ran") } });
  expect((await callOnce({ url: site.url })).stderr).toContain("may or may not have run");
  expect(site.served("tools/call")).toEqual([]);
});

test.each([301, 307])("a %i that adds a slash is followed on the server's own origin", async (status) => {
  const location = "http://internal.invalid:8080/mcp/";
  const site = await deploy({ door: ({ url }) => url.pathname === "/mcp" && [status, "", { location }] });
  expect(await callOnce({ url: site.url })).toMatchObject({ status: 0, stdout: "hello" });
});
