// What the app's own process does around the host: the order of requests, and the log.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the syntax of mcp.json
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { asInput, scripted, startBridge } from "./bridge.mjs";
import { found, newHome } from "./wrap.support.mjs";

const FORM = { message: "Where to?", requestedSchema: { type: "object", properties: { city: { type: "string" } } } };

async function start(env) {
  const home = newHome();
  const server = scripted();
  const absent = { command: "${env:MAIL_TOKEN}" };
  const mcpServers = { s: { ...server, protocol: "2025-11-25" }, ...(env && { absent }) };
  writeFileSync(join(home, "mcp.json"), JSON.stringify({ mcpServers }));
  const bridge = startBridge(home, { env });
  onTestFinished(bridge.stop);
  await found(() => bridge.listsTools("s"));
  async function ask(request) {
    const call = await bridge.startTool("s", "ask", { request });
    return { call, question: await found(async () => (await bridge.snapshot()).questions[0]) };
  }
  return { bridge, ask, log: async () => (await bridge.rpc({ type: "readLog" })).text, home };
}

const edit = ({ id }, text) => ({ type: "edit", form: { type: "question", id }, field: 0, input: asInput(text) });

test("a burst of keystrokes is applied in the order that it was sent", async () => {
  const { bridge, ask } = await start();
  const { question } = await ask(FORM);
  const sent = Array.from({ length: 2000 }, (_, at) => `Lyon ${at}`);
  const replied = [];
  await Promise.all(sent.map((text) => bridge.rpc(edit(question, text)).then(() => replied.push(text))));
  expect(replied).toEqual(sent);
  expect((await bridge.snapshot()).questions[0].body.draft).toEqual([[0, asInput(sent.at(-1))]]);
});

test("what is dropped gets a line in the log, with no secret and nothing that was typed", async () => {
  const { bridge, ask, log, home } = await start({ MAIL_TOKEN: "planted-exported" });
  await expect.poll(log).toContain("absent is not connected. The command •••••••• was not found.");

  await bridge.startTool("s", "ask", { request: { mode: "url", message: "Go", url: "besancon.example:8443/login" } });
  await expect.poll(log).toContain("A question from s was refused.");

  const { call, question } = await ask(FORM);
  await bridge.rpc(edit(question, "Besançon"));
  await bridge.rpc({ type: "stopCall", id: call });
  await expect.poll(log).toContain("A question from s was withdrawn before it was answered.");

  const text = readFileSync(join(home, "midcall.log"), "utf8");
  expect(text).not.toMatch(/planted|Besan[çc]on/i);
  for (const line of text.trimEnd().split("\n")) expect(line).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d \S/);
});
