// Real SDK clients and servers on both sides of the wrapper, and the switch of protocol version.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CreateMessageRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { MIDCALL } from "../clients/agent.mjs";
import { startClient } from "../clients/start.mjs";
import { ROOT } from "./bridge.mjs";
import { accepted, connect, ERAS, echoed, loggedServer, newHome, startApp, textOf, wrapped } from "./wrap.support.mjs";

const SERVERS = JSON.parse(readFileSync(join(ROOT, "target/test-tools/servers.json"), "utf8"));
const wrapping = ({ command, args }, ...flags) => ["wrap", "--name", "s", ...flags, "--", command, ...args];
const pinned = (protocol) => ({ wrapped: { s: { protocol } } });

test.each([
  ["TypeScript 2025", "py_mcp1", "optional_fields"],
  ["TypeScript 2025", "fastmcp2_server", "optional_fields"],
  ["TypeScript 2026", "py_mcp2", "optional_fields"],
  ["Python 2025", "ts_sdk1", "optional_fields"],
  ["Python 2026", "ts_server2", "optional_fields"],
  ["Python 2026", "fastmcp4_server", "input_required"],
])("%s repeats its call to %s and gets the person's answer", async (name, server, tool) => {
  const home = newHome();
  const app = await startApp(home);
  const client = startClient(name, home, { args: wrapping(SERVERS[server], "--patience", "0.5") });
  await client.list();
  expect((await client.call(tool)).content[0].text).toContain("still waiting for the user");
  const question = await app.question();
  expect(question.client.name).toBe(name);
  await app.submit(question, { [question.body.form.fields[0].name]: "Kayak" });
  expect(await app.outcome(question)).toEqual({ type: "accepted" });
  await app.timeline(tool);
  expect((await client.call(tool)).content[0].text).toContain("Kayak");
});

test("the client's roots, sampling and the server's instructions pass", async () => {
  const client = new Client({ name: "Quill", version: "1" }, { capabilities: { roots: {}, sampling: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: "file:///projects/beta" }] }));
  const sampled = { model: "m", role: "assistant", content: { type: "text", text: "a haiku" } };
  client.setRequestHandler(CreateMessageRequestSchema, () => sampled);
  onTestFinished(() => client.close());
  const env = { MIDCALL_HOME: newHome() };
  await client.connect(
    new StdioClientTransport({ command: MIDCALL, args: wrapping(SERVERS.everything), env, stderr: "ignore" }),
  );
  const said = async (name, args) => JSON.stringify(await client.callTool({ name, arguments: args }));
  expect(client.getInstructions()).toContain("Everything");
  await expect.poll(() => said("get-roots-list", {})).toContain("file:///projects/beta");
  expect(await said("trigger-sampling-request", { prompt: "p" })).toContain("a haiku");
});

test("a 2025 client hears how to switch for a 2026 tool, and it then runs", async () => {
  const home = newHome();
  const app = await startApp(home);
  const args = wrapping(SERVERS.py_mcp2);
  const failure = await startClient("TypeScript 2025", home, { args })
    .call("url_input_required")
    .catch((error) => error.message);
  const advice = JSON.stringify(failure)
    .replaceAll('\\"', '"')
    .match(/"wrapped": \{.*\} \}/)[0];

  writeFileSync(join(home, "mcp.json"), `{ ${advice} }`);
  const client = startClient("TypeScript 2025", home, { args });
  expect((await client.list()).tools.map(({ name }) => name)).toContain("url_input_required");
  const result = client.call("url_input_required");
  await app.answer(await app.question(), { type: "open" });
  expect((await result).content[0].text).toContain("accept");
});

test("a 2026 client hears how to switch for a 2025 tool, and it then runs", async () => {
  const home = newHome();
  const app = await startApp(home);
  const args = wrapping(SERVERS.py_mcp2);
  const failure = await startClient("Python 2026", home, { args })
    .call("pushed")
    .catch((error) => error.message);
  expect(JSON.stringify(failure)).toContain("2025-11-25");

  await app.rpc({ type: "changeWrapped", name: "s", change: { type: "protocol", protocol: ERAS[0] } });
  const result = startClient("Python 2026", home, { args }).call("pushed");
  await app.submit(await app.question(), { label: "Kayak" });
  expect((await result).content[0].text).toContain("Kayak");
});

test("a switched 2025 client is asked for its roots as it knows, and hears of changed lists", async () => {
  const { app, client } = await wrapped(ERAS[0], { config: pinned(ERAS[1]), capabilities: { roots: {} } });
  expect(client.opened.result).toMatchObject({ protocolVersion: ERAS[0], serverInfo: { name: "scripted" } });
  expect(textOf(await client.call("needs_2026"))).toBe("ran in 2026");
  expect(textOf(await client.call("state_rounds", { count: 2 }))).toBe("after 2");

  const id = client.start("mixed_round");
  await app.submit(await app.question(), { name: "Ada" });
  client.write({ id: (await client.asked("roots/list")).id, result: { roots: [] } });
  expect(echoed(await client.reply(id))).toEqual({ roots: { roots: [] }, who: accepted("Ada") });

  await client.call("add_tool", { name: "new" });
  await client.asked("notifications/tools/list_changed");
  expect(client.frames.filter(({ line }) => /resultType|subscriptions/.test(line))).toEqual([]);
});

test("a version that the server or Midcall does not know fails the handshake with the cause", async () => {
  for (const [protocol, cause] of [
    [ERAS[1], "is set to protocol version 2026-07-28, which it refused"],
    ["2027", '"protocol" is "2027"'],
  ]) {
    const home = newHome(pinned(protocol));
    const client = await connect(home, ERAS[0], { server: loggedServer(home, "--era", "2025"), lists: false });
    expect(client.opened.error.message).toContain(cause);
  }
});
