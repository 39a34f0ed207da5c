// Each way in which a wrapped server can ask, and what becomes of the question.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  accepted,
  asking,
  connect,
  ERAS,
  echoed,
  found,
  LINK,
  newHome,
  project,
  startApp,
  textOf,
  wrapped,
} from "./wrap.support.mjs";

const [OLD, NEW] = ERAS;
const TASKS = { extensions: { "io.modelcontextprotocol/tasks": {} } };
const isQuestion = (frame) => /elicitation|input_required/.test(frame.line);

describe.each(ERAS)("in %s", (era) => {
  test("a form names the app and its project, and the client sees none of it", async () => {
    const { home, app, client } = await wrapped(era);
    const id = client.start("ask", asking());
    const question = await app.question();
    expect(question).toMatchObject({
      server: "s",
      tool: "ask",
      client: { name: "Codex", folder: project(home, "alpha") },
    });
    expect((await client.asked("notifications/progress")).params.progressToken).toBe(id);
    await app.submit(question, { name: "Ada" });
    expect(echoed(await client.reply(id))).toEqual(accepted("Ada"));
    expect(await app.outcome(question)).toEqual({ type: "accepted" });
    expect(client.frames.filter(isQuestion)).toEqual([]);
  });

  test("two projects each get only their own answer", async () => {
    const { home, app, client: alpha } = await wrapped(era);
    const beta = await connect(home, era, { cwd: project(home, "beta") });
    const ids = [alpha, beta].map((client) => client.start("ask", asking()));
    const [first, second] = await Promise.all(
      ["alpha", "beta"].map((name) => app.question(({ client }) => client.folder.endsWith(name))),
    );
    await app.submit(second, { name: "Bea" });
    expect(echoed(await beta.reply(ids[1]))).toEqual(accepted("Bea"));
    await app.answer(first, { type: "decline" });
    expect(echoed(await alpha.reply(ids[0]))).toEqual({ action: "decline" });
    expect(JSON.stringify([alpha.frames, alpha.server.lines()])).not.toContain("Bea");
  });

  test("several questions of one call are all answered", async () => {
    const { app, client } = await wrapped(era);
    const id = client.start("ask_many", { request: asking().request.replace("Who?", "Who is {n}?"), count: 2 });
    const questions = await Promise.all([1, 2].map((n) => app.question(({ message }) => message.includes(n))));
    await app.submit(questions[1], { name: "Bea" });
    await app.submit(questions[0], { name: "Ada" });
    expect(echoed(await client.reply(id))).toEqual([accepted("Ada"), accepted("Bea")]);
    for (const question of questions) expect(await app.outcome(question)).toEqual({ type: "accepted" });
  });

  test("a link opens only with consent, and backing out of it stops the call", async () => {
    const { app, client } = await wrapped(era);
    const id = client.start("ask", { ...asking(LINK), hang: true });
    const question = await app.question();
    expect(app.openedLinks()).toEqual([]);
    await app.answer(question, { type: "open" });
    await expect.poll(app.openedLinks).toEqual([LINK.url]);
    await found(() => client.server.lines().some((line) => line.includes('{"action":"accept"}')));
    await app.answer(question, { type: "cancel" });
    expect(textOf(await client.reply(id))).toBe("The user stopped the call in Midcall.");
    const running = client.server.received("tools/call").at(-1).id;
    await expect.poll(() => client.server.received("notifications/cancelled")[0]?.params.requestId).toBe(running);
  });

  test("the client's cancellation withdraws the question", async () => {
    const { app, client } = await wrapped(era);
    const id = client.start("ask", asking());
    const question = await app.question();
    client.cancel(id);
    expect(await app.outcome(question)).toEqual({ type: "withdrawn", reason: "Codex cancelled the call." });
    if (era === OLD) await found(() => client.server.lines().some((line) => line.includes("-32800")));
  });

  test("a server that dies takes its question with it, and one that had its answer leaves a doubt", async () => {
    const { app, client } = await wrapped(era);
    client.start("ask", { ...asking(), hang: true });
    const answered = await app.question();
    await app.submit(answered, { name: "Ada" });
    await found(() => client.server.lines().some((line) => line.includes("Ada")));
    client.start("ask", asking(LINK));
    const open = await app.question(({ body }) => body.type === "link");
    client.start("crash");
    expect(await app.outcome(open)).toEqual({ type: "withdrawn", reason: "The server exited with status 9." });
    expect((await app.outcome(answered)).type).toBe("unsure");
    expect(await client.wrapper.ended).toBe(9);
  });

  test("an unusable question is refused with the reason", async () => {
    const { client } = await wrapped(era);
    const reply = await client.call("ask", asking({ ...LINK, url: "javascript:alert(1)" }));
    expect(textOf(reply)).toContain("Midcall refused the server's question.");
  });

  test("when patience runs out, the repeated call joins the first", async () => {
    const { app, client } = await wrapped(era, { flags: ["--patience", "0.2"] });
    const first = await client.call("ask.with/schema", asking());
    expect(textOf(first)).toContain("Call ask.with/schema again with exactly the same arguments");
    expect(first.result.isError).toBe(true);
    const question = await app.question(({ client }) => client.movedOn);
    expect((await client.call("ask.with/schema", asking())).result._meta).toEqual({ "midcall/waiting": true });
    expect(await app.waiting()).toHaveLength(1);

    await app.submit(question, { name: "Ada" });
    await app.outcome(question);
    expect(echoed(await client.call("ask.with/schema", asking()))).toEqual(accepted("Ada"));
    expect(client.server.received("tools/call")).toHaveLength(era === OLD ? 1 : 2);
    // Once it is collected, the same call is a new one.
    client.start("ask.with/schema", asking());
    expect((await app.question()).id).not.toBe(question.id);
  });

  test("a result that waited while other calls were made says that it is the earlier one", async () => {
    const { app, client } = await wrapped(era, { flags: ["--patience", "0.2"] });
    await client.call("ask", asking());
    const question = await app.question();
    await app.submit(question, { name: "Ada" });
    await app.outcome(question);
    await client.call("slow", { steps: 1, stepMs: 1 });
    const { content } = (await client.call("ask", asking())).result;
    expect(content[0].text).toContain("Ada");
    expect(content.at(-1).text).toContain("The tool did not run again");
  });

  test("a slow call that asks nothing is never cut short", async () => {
    const { client } = await wrapped(era, { flags: ["--patience", "0"] });
    expect(textOf(await client.call("slow", { steps: 3, stepMs: 50 }))).toBe("finished");
    expect(client.frames.flatMap((frame) => frame.params?.progress ?? [])).toEqual([1, 2, 3]);
  });

  test("killing the app costs only the open question, and the next app is used", async () => {
    const { home, app, client } = await wrapped(era);
    const id = client.start("ask", asking());
    await app.question();
    const other = client.start("slow", { steps: 2, stepMs: 200 });
    process.kill(app.pid, "SIGKILL");
    expect(textOf(await client.reply(id))).toContain("Midcall closed before the user answered.");
    expect(textOf(await client.reply(other))).toBe("finished");

    const next = await startApp(home);
    const again = client.start("ask", asking());
    await next.submit(await next.question(), { name: "Ada" });
    expect(echoed(await client.reply(again))).toEqual(accepted("Ada"));
  });

  test("with no display and no app, a question fails with the cause if the client cannot take it", async () => {
    const client = await connect(newHome(), era, { capabilities: { elicitation: {} } });
    const said = textOf(await client.call("ask", asking(LINK)));
    expect(said).toMatch(/The user could not be asked\. Midcall is not running, and .*display/);
  });

  test("with no display and no app, a question goes to a client that can take it", async () => {
    const client = await connect(newHome(), era, { capabilities: { elicitation: {} } });
    let id = client.start("ask", asking());
    if (era === OLD) {
      client.write({ id: (await client.asked("elicitation/create")).id, result: accepted("Ada") });
    } else {
      const { requestState, inputRequests } = (await client.reply(id)).result;
      expect(inputRequests.q1.params.message).toBe("Who?");
      id = client.start("ask", asking(), { requestState, inputResponses: { q1: accepted("Ada") } });
    }
    expect(echoed(await client.reply(id))).toEqual(accepted("Ada"));
  });
});

test("a question that the server takes back is withdrawn, unknown to the client", async () => {
  const { home, app, client } = await wrapped(OLD);
  const cancelOn = join(home, "cue");
  const id = client.start("ask", { ...asking(), cancelOn });
  await app.question();
  writeFileSync(cancelOn, "");
  expect(textOf(await client.reply(id))).toBe("gave up");
  await expect.poll(async () => (await app.snapshot()).ended[0]?.outcome.reason).toContain("timed out");
  expect(client.frames.filter((frame) => frame.method === "notifications/cancelled")).toEqual([]);
});

test("when two calls may be asking, both are listed, and a ping shows that the answer arrived", async () => {
  const { app, client } = await wrapped(OLD);
  client.start("slow", { steps: 1, stepMs: 60_000 });
  client.start("ask", { ...asking(), hang: true });
  const question = await app.question();
  expect(question.candidates.map(({ title }) => title)).toEqual(["slow", "ask"]);
  await app.submit(question, { name: "Ada" });
  expect(await app.outcome(question)).toEqual({ type: "accepted" });
  expect(client.frames.filter((frame) => String(frame.id).includes("midcall"))).toEqual([]);
});

test("when two calls may be asking, each is told so, and each repeat gets its own result", async () => {
  const { app, client } = await wrapped(OLD, { flags: ["--patience", "0.2"] });
  const slow = { steps: 1, stepMs: 60_000 };
  const ids = [client.start("slow", slow), client.start("ask", asking())];
  for (const id of ids) expect(textOf(await client.reply(id))).toContain("may be waiting for the user");
  const question = await app.question();
  await app.submit(question, { name: "Ada" });
  await app.outcome(question);
  expect(echoed(await client.call("ask", asking()))).toEqual(accepted("Ada"));
  const repeated = client.start("slow", slow);
  client.cancel(repeated);
  await found(() => client.server.received("notifications/cancelled")[0]);
  expect(client.server.received("tools/call").map(({ params }) => params.name)).toEqual(["slow", "ask"]);
});

test("a question outside any call still names the app", async () => {
  const { app, client } = await wrapped(OLD);
  await client.call("ask_later");
  const question = await app.question();
  expect(question.client.name).toBe("Codex");
  await app.submit(question, { name: "Ada" });
  expect(await app.outcome(question)).toEqual({ type: "accepted" });
  expect((await app.timeline("(outside a call)")).call.questions).toBe(1);
});

test.each([
  ["Continue", undefined],
  ["the server's notice", 300],
  ["a notice that came first", -1],
])("error -32042 is retried after the page and %s", async (_, completeAfterMs) => {
  const { app, client } = await wrapped(OLD);
  const id = client.start("link_required", { url: LINK.url, completeAfterMs });
  const question = await app.question();
  expect(client.server.received("tools/call")).toHaveLength(1);
  await app.answer(question, { type: "open" });
  if (completeAfterMs === undefined) await app.answer(question, { type: "continue" });
  expect(textOf(await client.reply(id))).toBe("run 2");
  expect(await app.outcome(question)).toEqual({ type: "accepted" });
});

test("error -32042 is not retried when the link is declined", async () => {
  const { app, client } = await wrapped(OLD);
  const id = client.start("link_required", { url: LINK.url });
  await app.answer(await app.question(), { type: "decline" });
  expect(textOf(await client.reply(id))).toContain("needs a page to be opened first");
  expect(client.server.received("tools/call")).toHaveLength(1);
});

test("a link that comes back in the next round keeps its dialog, and opens once", async () => {
  const { app, client } = await wrapped(NEW);
  const id = client.start("page_until_done");
  const question = await app.question();
  await app.answer(question, { type: "open" });
  // The app hears of everything in order, so it has the second round once it has a later call.
  await found(() => client.server.received("tools/call").length === 2);
  await client.call("huge", { bytes: 1 });
  await app.timeline("huge");
  await app.answer(await app.question(), { type: "continue" });
  expect(textOf(await client.reply(id))).toBe("paid");
  expect((await app.snapshot()).ended.map((ended) => ended.id)).toEqual([question.id]);
  await expect.poll(app.openedLinks).toHaveLength(1);
});

test("of a mixed round, the person gets the question and the client the rest", async () => {
  const { app, client } = await wrapped(NEW, { capabilities: { roots: {} } });
  const id = client.start("mixed_round");
  const question = await app.question();
  await app.submit(question, { name: "Ada" });
  const { inputRequests, requestState } = (await client.reply(id)).result;
  expect(inputRequests).toEqual({ roots: { method: "roots/list" } });
  const reply = await client.call("mixed_round", {}, { requestState, inputResponses: { roots: { roots: [] } } });
  expect(echoed(reply)).toEqual({ roots: { roots: [] }, who: accepted("Ada") });
  expect(await app.outcome(question)).toEqual({ type: "accepted" });
  expect(await app.calls()).toHaveLength(1);
});

test("a 2026 task is working for the client while the person is asked", async () => {
  const { app, client } = await wrapped(NEW, { capabilities: TASKS });
  const { taskId } = (await client.call("ask_in_task", asking())).result;
  const poll = async () => (await client.request("tasks/get", { taskId })).result;
  expect([(await poll()).status, (await poll()).status]).toEqual(["working", "working"]);
  const question = await app.question();
  expect(await app.waiting()).toHaveLength(1);
  await app.submit(question, { name: "Ada" });
  expect(await app.outcome(question)).toEqual({ type: "accepted" });
  expect(echoed(await poll())).toEqual(accepted("Ada"));
  expect((await app.timeline("ask_in_task")).call.status).toBe("done");
  expect(client.frames.filter(isQuestion)).toEqual([]);
});

test("a 2026 task whose question nobody can take fails with the cause", async () => {
  const client = await connect(newHome(), NEW, { capabilities: TASKS });
  const { taskId } = (await client.call("ask_in_task", asking())).result;
  const poll = async () => (await client.request("tasks/get", { taskId })).result;
  await expect
    .poll(poll)
    .toMatchObject({ status: "failed", error: { message: expect.stringContaining("could not be asked") } });
  expect(client.server.received("tasks/cancel")).toHaveLength(1);
});

test("the answer to a question in a 2025 task names its task", async () => {
  const { app, client } = await wrapped(OLD);
  const { taskId } = (await client.call("ask_in_2025_task", {}, { task: {} })).result.task;
  const question = await app.question();
  expect(question.tool).toBe("ask_in_2025_task");
  await app.submit(question, { name: "Ada" });
  const _meta = { "io.modelcontextprotocol/related-task": { taskId } };
  expect(echoed(await client.request("tasks/result", { taskId }))).toEqual({ ...accepted("Ada"), _meta });
  expect(await app.outcome(question)).toEqual({ type: "accepted" });
});

test("an app that takes the connection on its way out costs the question nothing", async () => {
  const home = newHome();
  const client = await connect(home, OLD, { capabilities: { elicitation: {} } });
  const dying = createServer((socket) =>
    socket.once("data", () => {
      dying.close();
      socket.destroy();
    }),
  );
  await once(dying.listen(join(project(home, "run"), "gateway.sock")), "listening");
  client.start("ask", asking());
  await once(dying, "close");
  // No other app can start here, so the question goes on to the client.
  expect((await client.asked("elicitation/create")).params.message).toBe("Who?");
});
