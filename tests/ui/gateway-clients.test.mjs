import { readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLIENTS, startClient } from "../clients/start.mjs";
import { nodeServer, openApp, scripted } from "./harness.mjs";

const request = JSON.stringify({
  message: "Who?",
  requestedSchema: { type: "object", properties: { name: { type: "string", title: "Name" } }, required: ["name"] },
});
const accepted = JSON.stringify({ action: "accept", content: { name: "Ada" } });

async function answer(page) {
  await page.getByRole("dialog").getByRole("textbox", { name: "Name" }).fill("Ada");
  await page.getByRole("button", { name: "Submit" }).click();
}

test.each(CLIENTS)("%s reads a handle for a tool with an output schema, and collects it", async (name) => {
  const app = await openApp({ servers: { s: { ...scripted(), gateway: true } } });
  const client = startClient(name, app.home, { flags: ["--patience", "1"] });
  const tool = (await client.list()).tools.find((listed) => listed.outputSchema);
  const waiting = await client.call(tool.name, { request });
  expect(waiting.isError).toBe(true);
  const [{ protocol }] = (await app.snapshot()).clients.filter((connected) => connected.name === name);
  expect(protocol).toContain(name.split(" ")[1]);

  await answer(app.page);
  const collect = () => client.call("midcall__wait", { handle: waiting._meta["midcall/handle"] });
  await expect.poll(async () => (await collect()).content[0].text).toBe(accepted);
});

test("each SDK accepts a result whose structure tells of an edit, though the tool's schema is closed", async () => {
  const inputSchema = { type: "object", properties: { title: { type: "string", "x-review": "Is it clear?" } } };
  const outputSchema = { type: "object", properties: { number: { type: "integer" } }, additionalProperties: false };
  const results = {
    "tools/list": { tools: [{ name: "file", inputSchema, outputSchema }] },
    "tools/call": { content: [], structuredContent: { number: 1 } },
  };
  const { args, ...server } = nodeServer("fixed.mjs");
  const { page, home } = await openApp({ servers: { s: { ...server, args: [...args, JSON.stringify(results)] } } });
  for (const name of CLIENTS) {
    const client = startClient(name, home, { flags: ["--server", "s"] });
    await client.list();
    const result = client.call("file", { title: "bug" });
    await page.getByRole("dialog").filter({ hasText: name }).getByRole("textbox", { name: "title" }).fill("Fix it");
    await page.getByRole("dialog").getByRole("button", { name: "Run", disabled: false }).click();
    expect((await result).structuredContent).toEqual({ number: 1, midcall_review: expect.stringContaining("Fix it") });
    await client.close();
  }
});

test("a TypeScript client on its default timeout gets an answer given after 60 s, and the tool runs once", async () => {
  const folder = await mkdtemp(join(tmpdir(), "midcall-frames-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const log = join(folder, "frames");
  const s = { ...scripted("--log", log), protocol: "2025-11-25", gateway: true };
  const app = await openApp({ servers: { s, silent: { ...scripted(), gateway: true } } });
  const client = startClient("TypeScript 2025", app.home);
  await client.list();

  const asked = client.call("s__ask", { request });
  await app.page.getByRole("dialog").waitFor();
  // This call starts later, and ends when the client gives up on it.
  const silent = client.call("silent__slow", { stepMs: 600_000 }).catch((error) => error.message);
  const waiting = await asked;
  expect(waiting.content[0].text).toContain("still waiting for the user");
  const collected = client.call("midcall__wait", { handle: waiting._meta["midcall/handle"] });
  expect(await silent).toContain("Request timed out");
  await answer(app.page);
  expect((await collected).content[0].text).toBe(accepted);
  expect(readFileSync(log, "utf8").match(/tools\/call/g)).toHaveLength(1);
});
