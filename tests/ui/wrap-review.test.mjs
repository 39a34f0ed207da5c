// Which calls of a wrapped server are reviewed, and what the model hears of it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connect, ERAS, echoed, found, loggedServer, newHome, textOf, wrapped } from "./wrap.support.mjs";

const reviewing = (review) => ({ wrapped: { s: { review } } });
const MAIL = { body: "Hello", to: "all@example.com" };

describe.each(ERAS)("in %s", (era) => {
  test("a destructive tool is not reviewed until the person marks it, and then an edit runs", async () => {
    const { home, app, client } = await wrapped(era);
    expect(echoed(await client.call("file_issue", { title: "Bug" })).run).toBe(1);

    writeFileSync(join(home, "mcp.json"), JSON.stringify(reviewing({ file_issue: ["title"] })));
    const id = client.start("file_issue", { body: "b", title: "Bug" });
    const review = await app.question();
    expect(review.body.form.fields[0].name).toBe("title");
    expect(client.server.received("tools/call")).toHaveLength(1);
    await app.submit(review, { title: "Crash on start" });
    const reply = await client.reply(id);
    expect(echoed(reply).args).toEqual({ body: "b", title: "Crash on start" });
    expect(textOf(reply)).toContain('title: now "Crash on start"');
  });

  test("the server's mark brings a review, whose edit is in the structured result and fits its schema", async () => {
    const { app, client } = await wrapped(era, { name: "Quill" });
    const id = client.start("send_mail", MAIL);
    await app.submit(await app.question(), { to: "ada@example.com" });
    const { structuredContent } = (await client.reply(id)).result;
    expect(structuredContent).toEqual({ to: "ada@example.com", midcall_review: expect.stringContaining("to: now") });
    const { properties } = client.tools.find(({ name }) => name === "send_mail").outputSchema;
    expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.keys(structuredContent)));
  });

  test("a review that changes nothing changes nothing, and a declined one blocks the call", async () => {
    const { app, client } = await wrapped(era);
    let id = client.start("send_mail", MAIL);
    await app.submit(await app.question());
    expect((await client.reply(id)).result).toEqual({
      content: [{ type: "text", text: "Sent to all@example.com" }],
      structuredContent: { to: MAIL.to },
    });

    id = client.start("send_mail", MAIL);
    await app.answer(await app.question(), { type: "decline" });
    expect(textOf(await client.reply(id))).toContain("The user declined this call");
    expect(client.server.received("tools/call")).toHaveLength(1);
  });

  test("a note reaches the model as text and as a structure that fits, and neither the server nor a record", async () => {
    const { app, client } = await wrapped(era, { name: "Quill" });
    const id = client.start("send_mail", MAIL);
    const review = await app.question();
    const decline = (note) => app.answer(review, { type: "declineWithNote", note });
    await expect(decline("x".repeat(2001))).rejects.toThrow("The note has 2001 characters, and the limit is 2000.");
    await decline("Ask Ada first");
    const reply = await client.reply(id);
    expect(textOf(reply)).toMatch(/^The user declined this call.*The user wrote this note to you:\nAsk Ada first$/);
    expect(reply.result).toMatchObject({ isError: true, structuredContent: { midcall_review: textOf(reply) } });
    const { properties } = client.tools.find(({ name }) => name === "send_mail").outputSchema;
    expect(properties).toHaveProperty("midcall_review");
    const records = [await app.timeline("send_mail"), await app.rpc({ type: "readLog" }), client.wrapper.stderr];
    expect(JSON.stringify([records, client.server.lines()])).not.toContain("Ada first");
  });

  test("stopping reviews wins over the server's mark, leaves the call waiting, and can be undone", async () => {
    const entry = { command: "unused", enabled: false };
    const { home, app, client } = await wrapped(era, { config: { mcpServers: { s: entry } } });
    const saved = () => JSON.parse(readFileSync(join(home, "mcp.json"), "utf8"));
    const id = client.start("send_mail", MAIL);
    const review = await app.question();
    await app.rpc({ type: "stopReviewing", id: review.id });
    expect(saved()).toEqual({ mcpServers: { s: entry }, ...reviewing({ send_mail: false }) });
    expect(textOf(await client.call("send_mail", { to: "ada@example.com" }))).toBe("Sent to ada@example.com");
    expect(await app.waiting()).toMatchObject([{ id: review.id, body: { hasStoppedReviews: true } }]);

    await app.rpc({ type: "resumeReviewing", id: review.id });
    expect(saved().wrapped?.s).toBeUndefined();
    await app.answer(review, { type: "declineWithNote", note: " \n" });
    expect(textOf(await client.reply(id))).toMatch(/unless they ask\.$/);
    client.start("send_mail", MAIL);
    expect((await app.question()).body.type).toBe("review");
    expect(client.server.received("tools/call")).toHaveLength(1);
  });

  test("a review that cannot be shown blocks its call, and no other", async () => {
    const client = await connect(newHome(), era, { capabilities: { elicitation: {} } });
    const reply = await client.call("send_mail", MAIL);
    expect(textOf(reply)).toMatch(/^The tool did not run, because its review could not be shown\. .*display/);
    expect(echoed(await client.call("file_issue")).run).toBe(1);
    expect(client.server.received("tools/call")).toHaveLength(1);
  });

  test("a review outlasts patience, and the tool runs once", async () => {
    const { app, client } = await wrapped(era, { flags: ["--patience", "0.1"] });
    expect(textOf(await client.call("send_mail", MAIL))).toContain("still waiting for the user");
    await app.submit(await app.question(), { to: "ada@example.com" });
    await app.timeline("send_mail");
    expect(textOf(await client.call("send_mail", { to: MAIL.to, body: MAIL.body }))).toContain(
      "Sent to ada@example.com",
    );
    expect(client.server.received("tools/call")).toHaveLength(1);
  });
});

test("the person's `false` comes before the server's mark, and the list is then untouched", async () => {
  const client = await connect(newHome(reviewing({ send_mail: false })), ERAS[0]);
  expect(textOf(await client.call("send_mail", MAIL))).toBe("Sent to all@example.com");
  expect(JSON.stringify(client.tools)).not.toContain("midcall_review");
});

test("a client that expects a task gets the note in the error", async () => {
  const { app, client } = await wrapped(ERAS[0]);
  const id = client.start("send_mail", MAIL, { task: {} });
  await app.answer(await app.question(), { type: "declineWithNote", note: "Ask Ada first" });
  expect((await client.reply(id)).error.message).toContain("note to you:\nAsk Ada first");
  expect(JSON.stringify(await app.timeline("send_mail"))).not.toContain("Ada first");
});

test("killing the app during a review blocks the call", async () => {
  const { app, client } = await wrapped(ERAS[0]);
  const id = client.start("send_mail", MAIL);
  await app.question();
  process.kill(app.pid, "SIGKILL");
  expect(textOf(await client.reply(id))).toMatch(/^The tool did not run.*Midcall closed/);
  expect(client.server.received("tools/call")).toEqual([]);
});

test("a mark holds for a client that kept the list from an earlier run, and inside a batch", async () => {
  const home = newHome();
  const server = loggedServer(home, "--page-size", "100");
  await connect(home, ERAS[0], { server });
  const client = await connect(home, ERAS[0], { server, lists: false });
  const call = { jsonrpc: "2.0", id: "b", method: "tools/call", params: { name: "send_mail", arguments: MAIL } };
  client.wrapper.child.stdin.write(`${JSON.stringify([call])}\n`);
  expect(textOf(await client.reply("b"))).toContain("its review could not be shown");
  expect(server.lines().join()).not.toContain("tools/call");
});

test("the edit survives a round that the client answers, and is not reviewed twice", async () => {
  const { app, client } = await wrapped(ERAS[1], { config: reviewing(true) });
  const args = { rootsOnly: true, note: "model" };
  const id = client.start("mixed_round", args);
  await app.submit(await app.question(), { note: "person" });
  const { requestState } = (await client.reply(id)).result;
  const reply = await client.call("mixed_round", args, { requestState, inputResponses: { roots: { roots: [] } } });
  expect(echoed(reply).note).toBe("person");
  expect(textOf(reply)).toContain("note: now");
});

test("an edit leaves the digits of other arguments alone", async () => {
  const { app, client } = await wrapped(ERAS[0], { config: reviewing(true) });
  const params = '{"name":"file_issue","arguments":{"title":"a","priority":123456789012345678901234567890}}';
  client.wrapper.child.stdin.write(`{"jsonrpc":"2.0","id":"n","method":"tools/call","params":${params}}\n`);
  await app.submit(await app.question(), { title: "b" });
  await found(() => client.server.lines().at(-1).includes(params.replace('"a"', '"b"')));
});

test.each([
  ['{"wrapped": {"s": {"review": "yes"}}}', '"review" must be'],
  ['{"wrapped": {"s": {"reviews": true}}}', 'no setting "reviews"'],
  ['{"wrapped": {"s": {"memory": "false"}}}', "without quotes"],
  ['{"wrapped": {"s": true}}', "to be an object"],
  ['{"wrapped": {"s": {"review": true}', "syntax error"],
])("settings that cannot be read block the call until they are fixed: %s", async (text, cause) => {
  const home = newHome();
  writeFileSync(join(home, "mcp.json"), text);
  const client = await connect(home, ERAS[0]);
  expect(textOf(await client.call("file_issue"))).toContain(cause);
  // A fault that cannot concern this server blocks nothing.
  writeFileSync(join(home, "mcp.json"), '{"mcpServers": {');
  expect(echoed(await client.call("file_issue")).run).toBe(1);
});

test("a mark stays while an editor's save leaves the file empty", async () => {
  const home = newHome(reviewing(true));
  const client = await connect(home, ERAS[0]);
  writeFileSync(join(home, "mcp.json"), "");
  expect(textOf(await client.call("file_issue"))).toContain("its review could not be shown");
});
