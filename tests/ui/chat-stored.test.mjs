// Conversations outlast a restart and a kill, and hold no secret.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scripted } from "./bridge.mjs";
import { calling, DEMO, newProfile, openChat, runChat, startModel } from "./chat.support.mjs";
import { filesHolding } from "./keyring.support.mjs";

const echo = [
  { match: { predicate: () => true }, response: ({ messages }) => ({ content: `Re: ${messages.at(-1).content}` }) },
];
const titles = async (chat, query = "") =>
  (await chat.ask({ type: "listConversations", query, limit: 10 })).map(({ title }) => title);

async function exported(chat, home, id) {
  writeFileSync(join(home, "chosen.json"), JSON.stringify([join(home, "out.md")]));
  return readFileSync(await chat.ask({ type: "export", id }), "utf8");
}

test("conversations are searched, renamed, exported and deleted after a restart", async () => {
  const model = await startModel(echo);
  const home = newProfile({ mcpServers: {}, chat: { m: model.entry() } });
  const before = openChat(home);
  const id = await before.send("Über ```Köln```\nund 100% Bonn");
  await before.ended(id);
  await before.bridge.stop();
  await runChat(home, ["京都の旅"]);

  const chat = openChat(home);
  expect(await titles(chat)).toEqual(["京都の旅", "Über ```Köln``` und 100% Bonn"]);
  for (const [query, count] of [
    ["ÜBER bonn", 1],
    ["都の", 1],
    ["re:", 2],
    ["%", 1],
    ["_", 0],
    ["köln 京都", 0],
  ]) {
    expect(await titles(chat, query), query).toHaveLength(count);
  }
  await chat.ask({ type: "rename", id, title: " Rhein <b> " });
  expect(await titles(chat, "rhein")).toEqual(["Rhein <b>"]);
  await chat.ask({ type: "rewrite", id, provider: "m", text: "Nur ```Köln```" });
  expect(await chat.ended(id)).toEqual(["> Nur ```Köln```", "Re: Nur ```Köln```"]);
  expect(await exported(chat, home, id)).toBe(
    "# Rhein \\<b\\>\n\n## You\n\n````text\nNur ```Köln```\n````\n\n## Reply\n\nRe: Nur ```Köln```\n",
  );

  await chat.ask({ type: "delete", id });
  expect(await titles(chat)).toEqual(["京都の旅"]);
  expect(filesHolding(home, "Köln")).toEqual([join(home, "out.md")]);
  await expect(chat.send("More", id)).rejects.toThrow("This conversation has been deleted.");
});

test("a call that was running at a kill is known to have perhaps run, and the model is told so", async () => {
  const model = await startModel([{ match: { userMessage: "Go" }, response: calling("demo__plan_trip") }, ...echo]);
  const home = newProfile({
    mcpServers: { demo: { ...DEMO, chat: { m: { allow: ["plan_trip"] } } } },
    chat: { m: model.entry() },
  });
  const before = openChat(home);
  const id = await before.send("Go");
  await before.waiting();
  process.kill(before.bridge.pid, "SIGKILL");
  await before.bridge.exited;

  const chat = openChat(home);
  await chat.send("And now?", id);
  expect(await chat.ended(id)).toEqual(["> Go", "plan_trip {}: unfinished", "> And now?", "Re: And now?"]);
  expect(
    model
      .requests()
      .at(-1)
      .messages.find(({ role }) => role === "tool").content,
  ).toContain("It may have run");
});

test("no secret is stored, and one that is typed into a form never reaches the model", async () => {
  const [TOKEN, SAID, TYPED] = ["ghp_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8", "violet-hedgehog-7", "amber-walrus-9"];
  const properties = { old: { type: "string", format: "password" }, fresh: { type: "string", format: "password" } };
  const request = JSON.stringify({ message: "Change it", requestedSchema: { type: "object", properties } });
  const model = await startModel([
    { match: { toolResultContains: "accept" }, response: { content: `Changed from ${SAID}. Use password = ask().` } },
    { match: { userMessage: "Change" }, response: calling("lab__ask", { request }) },
    ...echo,
  ]);
  const home = newProfile({
    mcpServers: { lab: { ...scripted(), chat: { m: { allow: ["ask"] } } } },
    chat: { m: model.entry() },
  });
  const chat = openChat(home);
  const id = await chat.send(`Mine is ${SAID} and ${TOKEN}`);
  expect((await chat.ended(id))[1]).toBe(`Re: Mine is ${SAID} and ${TOKEN}`);
  expect(filesHolding(home, TOKEN)).toEqual([]);

  await chat.send("Change it", id);
  await chat.answer({ old: SAID, fresh: TYPED });
  await chat.ended(id);
  expect(JSON.stringify(model.requests())).not.toContain(TYPED);
  expect(await exported(chat, home, id)).toContain("Changed from ••••••••. Use password = ask().");
  for (const secret of [TOKEN, SAID, TYPED]) expect(filesHolding(home, secret), secret).toEqual([]);
  expect(await titles(chat)).toEqual(["Mine is •••••••• and ••••••••"]);
});

test("a call that would write the mask in a secret's place is reviewed, even with --yes", async () => {
  const model = await startModel([
    { match: { hasToolResult: false }, response: calling("demo__plan_trip", { city: "key=••••••••" }) },
    ...echo,
  ]);
  const { status, stderr } = await runChat(newProfile({ chat: { m: model.entry() } }), ["--yes", "Go"]);
  expect([status, stderr]).toEqual([3, expect.stringContaining("was declined")]);
});

test("two programs do not write over each other's turns", async () => {
  const model = await startModel(echo);
  const home = newProfile({ mcpServers: {}, chat: { m: model.entry() } });
  const [one, other] = [openChat(home), openChat(home)];
  const id = await one.send("A");
  await one.ended(id);
  await other.ended(await other.send("B", id));
  expect(await one.ended(await one.send("C", id))).toEqual(["> A", "Re: A", "> B", "Re: B", "> C", "Re: C"]);
});

test("a variable that is a model's key is not passed on to a server, whatever it is called", async () => {
  const reading = ["LLM", "PLAIN"].map((name) => calling("lab__environment", { name }).toolCalls[0]);
  const model = await startModel([{ match: { hasToolResult: false }, response: { toolCalls: reading } }, ...echo]);
  const mcpServers = { lab: { ...scripted(), chat: { m: { allow: ["environment"] } } } };
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is mcp.json's own syntax
  const home = newProfile({ mcpServers, chat: { m: model.entry("openai", { key: "${env:LLM}" }) } });
  const chat = openChat(home, { LLM: "sesame", PLAIN: "visible" });
  await chat.ended(await chat.send("Go"));
  const results = model.requests()[1].messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => JSON.parse(content).value)).toEqual([undefined, "visible"]);
});
