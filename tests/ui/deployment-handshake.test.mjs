// Front doors and old servers that refuse Midcall's first words.
import { describe, expect, test } from "vitest";
import { deploy, failure } from "../servers/deployment.mjs";
import { callOnce, hostOf } from "./deployment.support.mjs";

const greetings = (site) => site.seen.filter(({ rpc }) => rpc === "initialize").map(({ frame }) => frame.params);

test.each([400, 401, 403, 404, 405, 406, 429, 500, 503])("a probe may be refused with %i", async (status) => {
  const site = await deploy({ door: ({ rpc }) => rpc === "server/discover" && [status, "<html>No</html>"] });
  for (const headers of [{}, { Authorization: "Bearer own" }]) {
    const host = await hostOf({ url: site.url, headers });
    expect(await host.settled()).toMatchObject({ state: { type: "connected", protocol: "2025-11-25" }, signIn: null });
  }
});

test("a 2026 server that denies the probe is not blamed for its version", async () => {
  const site = await deploy({ era: 2026, door: ({ rpc }) => rpc === "server/discover" && [401] });
  const { state } = await (await hostOf({ url: site.url, headers: { Authorization: "Bearer old" } })).settled();
  expect(state).toMatchObject({ step: "signIn", cause: expect.stringContaining("401") });
});

describe("a server that knows one older version", () => {
  const knowing = (version, refusal) =>
    deploy({ door: ({ rpc, frame }) => rpc === "initialize" && frame.params.protocolVersion !== version && refusal });

  test.each([
    ["2025-03-26", [400, failure(-32602, "Unsupported protocol version", { supported: ["2025-03-26"] })], 2],
    ["2025-06-18", [400, "Bad Request: Unsupported protocol version (supported versions: 2025-06-18, 2024-11-05)"], 2],
    ["2025-06-18", [400, failure(-32602, "Invalid protocol version", { supported: ["2024-06-18"] })], 2],
    ["2024-11-05", [200, failure(-32602, "Invalid params")], 5],
  ])("is reached in %s", async (version, refusal, tries) => {
    const site = await knowing(version, refusal);
    const host = await hostOf({ url: site.url });
    expect((await host.connected()).protocol).toBe(version);
    expect([await host.askAndAnswer(), greetings(site).length]).toEqual(["hello Ada", tries]);
  });

  test.each(["2025-06-18", "2025-03-26", "2024-11-05"])("can be pinned to %s, and gets no other", async (protocol) => {
    const site = await knowing("2025-03-26", [400, failure(-32602, "Unsupported protocol version")]);
    const { status, stderr } = await callOnce({ url: site.url, protocol });
    expect([status, stderr.includes('"protocol" is fixed')]).toEqual(
      protocol === "2025-03-26" ? [0, false] : [1, true],
    );
    expect(site.seen[0].frame.params.protocolVersion).toBe(protocol);
    expect(greetings(site)).toHaveLength(1);
  });

  test("may agree to any, and then refuse its header", async () => {
    const isNew = ({ headers }) => headers["mcp-protocol-version"] > "2025-06-18";
    const site = await deploy({ door: (request) => isNew(request) && [400, "Unsupported protocol version"] });
    expect((await (await hostOf({ url: site.url })).connected()).protocol).toBe("2025-06-18");
  });
});

describe("the elicitation capability", () => {
  const refusing = (refuses, message) =>
    deploy({
      door: ({ rpc, frame }) =>
        rpc === "initialize" && refuses(frame.params.capabilities) && [200, failure(-32603, message)],
    });
  const declared = (site) => greetings(site).map(({ capabilities }) => capabilities.elicitation);

  test.each(["auto", "2025-11-25"])("loses its modes for a server that refuses them, with %s", async (protocol) => {
    const site = await refusing(
      ({ elicitation }) => elicitation.form,
      'Unrecognized field "form" (class $Elicitation)',
    );
    const host = await hostOf({ url: site.url, protocol });
    expect((await host.connected()).protocol).toBe("2025-11-25");
    expect([await host.askAndAnswer(), declared(site)]).toEqual(["hello Ada", [{ form: {}, url: {} }, {}]]);
  });

  test("keeps its modes for a server that refuses only extensions", async () => {
    const site = await refusing(({ extensions }) => extensions, 'Unrecognized field "extensions"');
    expect((await callOnce({ url: site.url })).stdout).toBe("hello");
    expect(greetings(site).at(-1).capabilities).toEqual({ elicitation: { form: {}, url: {} } });
  });

  test("is left out only for a server that names it", async () => {
    const old = await refusing(({ elicitation }) => elicitation, 'Unrecognized field "elicitation"');
    expect((await callOnce({ url: old.url })).stdout).toBe("hello");
    const broken = await refusing(() => true, "The database is down");
    expect((await callOnce({ url: broken.url })).stderr).toContain("The database is down");
    expect(declared(broken)).not.toContain(undefined);
  });
});

test.each([200, 204, 400, 404, 500])("notifications/initialized may be answered with %i", async (status) => {
  const site = await deploy({ door: ({ rpc }) => rpc === "notifications/initialized" && [status] });
  expect((await callOnce({ url: site.url })).stdout).toBe("hello");
});

test("a server may answer with the draft of 2024-10-07", async () => {
  const site = await deploy({ results: { initialize: () => ({ protocolVersion: "2024-10-07" }) } });
  expect((await callOnce({ url: site.url })).stdout).toBe("hello");
});

test("an entry of the type sse reaches a server that has moved on to Streamable HTTP", async () => {
  expect((await callOnce({ type: "sse", url: (await deploy()).url })).stdout).toBe("hello");
});
