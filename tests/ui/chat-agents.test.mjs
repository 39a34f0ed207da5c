// Midcall as a client of three real AG-UI agents, and of scripted ones for what those cannot be made to do.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DEMO, newProfile, openChat, runChat, startAgent, startRaw } from "./chat.support.mjs";

const agents = {};
beforeAll(() =>
  Promise.all(["pydantic", "maf", "langgraph"].map(async (name) => (agents[name] = await startAgent(name)))),
);
afterAll(() => Object.values(agents).map((agent) => agent.stop()));

const profileFor = (url, more) => newProfile({ mcpServers: {}, chat: { a: { api: "ag-ui", url } }, ...more });
const HELLO = 'send_mail {"to":"ada@example.com","subject":"Hello"}';

describe.each([
  ["pydantic", "/", "Result: "],
  ["maf", "/", undefined],
  ["langgraph", "/approval", "Result: "],
])("an approval of %s", (name, path, afterRefusal) => {
  test("is one review, which can be passed, edited and refused", async () => {
    const chat = openChat(profileFor(agents[name].url + path));
    const passed = await chat.send("mail");
    const { body } = await chat.answer();
    expect([body.type, body.form.fields.map((field) => field.name)]).toEqual(["review", ["to", "subject"]]);
    expect(await chat.ended(passed)).toEqual(["> mail", `${HELLO}: done`, "Result: sent 'Hello' to ada@example.com"]);

    const edited = await chat.send("mail");
    await chat.answer({ subject: "Grüße" });
    expect((await chat.ended(edited)).slice(1)).toEqual([
      'send_mail {"to":"ada@example.com","subject":"Grüße"}: done',
      expect.stringContaining("sent 'Grüße' to ada@example.com"),
    ]);

    const refused = await chat.send("mail");
    await chat.answer(afterRefusal ? { type: "declineWithNote", note: "Not today" } : "decline");
    const [, call, ...rest] = await chat.ended(refused);
    expect(call).toBe(`${HELLO}: declined`);
    expect(rest.join()).not.toMatch(/sent '|error/);
    if (afterRefusal) expect(rest).toEqual([expect.stringContaining("Not today")]);

    // The thread takes a new message afterwards.
    await chat.send("mail", passed);
    if (name !== "maf") await chat.answer();
    expect((await chat.ended(passed)).at(-1)).toBe("Result: sent 'Hello' to ada@example.com");
  });
});

test("two approvals at once go back in one resume", async () => {
  const chat = openChat(profileFor(agents.pydantic.url));
  const id = await chat.send("two");
  const [first, second] = await chat.waiting(2);
  await chat.answer("decline", second);
  await chat.answer({}, first);
  expect((await chat.ended(id)).at(-1)).toBe("Result: sent 'Hello' to ada@example.com; The tool call was denied.");
});

test("an agent has none of Midcall's tools until it is given one, which is then reviewed and may ask", async () => {
  const chat = openChat(profileFor(agents.pydantic.url, { mcpServers: { demo: DEMO } }));
  expect((await chat.ask({ type: "listTools", provider: "a" }))[0].choice).toEqual({ type: "only", names: [] });
  await chat.ask({ type: "chooseTools", provider: "a", server: "demo", tools: { type: "only", names: ["plan_trip"] } });
  const id = await chat.send("front");
  expect(await chat.answer()).toMatchObject({ server: "demo", body: { type: "review" } });
  await chat.answer({ city: "Kyoto", interests: ["Food"] });
  expect((await chat.ended(id)).slice(1)).toEqual([
    "plan_trip {}: done",
    expect.stringMatching(/^Result: ## Your trip to Kyoto/),
  ]);
});

describe.each(["legacy", "outcome"])("LangGraph's %s interrupts", (path) => {
  test("are asked once, and each answer arrives as it was given", async () => {
    const chat = openChat(profileFor(`${agents.langgraph.url}/${path}`));
    let id;
    for (const [text, given, reply] of [
      ["form", { city: "Kyoto" }, 'Got {"city": "kyoto"}'],
      ["typed", { city: "Osaka" }, 'Got {"city": "osaka"}'],
      ["name", { value: "Ada" }, 'Got "Ada"'],
      ["name", { value: "42" }, 'Got "42"'],
    ]) {
      id = await chat.send(text, id);
      await chat.answer(given);
      expect((await chat.ended(id)).slice(-3)).toEqual([`> ${text}`, expect.stringMatching(/\? Answered$/), reply]);
    }

    id = await chat.send("two");
    for (const question of await chat.waiting(2)) await chat.answer({ value: question.message }, question);
    expect((await chat.ended(id)).slice(3).sort()).toEqual(['Got "And your age?"', 'Got "What is your name?"']);
  });

  test("can be refused or run out, and the conversation goes on", async () => {
    const chat = openChat(profileFor(`${agents.langgraph.url}/${path}`));
    const told = path === "legacy" ? /nothing was sent/ : /__agui_cancelled__/;
    const id = await chat.send("form");
    await chat.answer("decline");
    expect((await chat.ended(id)).slice(1)).toEqual(["Where to? Declined", expect.stringMatching(told)]);
    await chat.send("expired", id);
    expect((await chat.ended(id)).slice(4)).toEqual(["Where to? Expired", expect.stringMatching(told)]);
    await chat.send("name", id);
    await chat.answer({ value: "Ada" });
    expect((await chat.ended(id)).at(-1)).toBe('Got "Ada"');
  });
});

test("a question that was open at a quit is asked again by Retry", async () => {
  const home = profileFor(agents.pydantic.url);
  const before = openChat(home);
  const id = await before.send("mail");
  await before.waiting();
  await before.bridge.stop();

  const after = openChat(home);
  expect(await after.ended(id)).toEqual(["> mail", `${HELLO}: notRun`, "Stopped."]);
  await after.retry(id);
  await after.answer();
  expect(await after.ended(id)).toEqual(["> mail", `${HELLO}: done`, "Result: sent 'Hello' to ada@example.com"]);
});

test("on the command line, --yes or a script approves, and an answer that would be dropped does not", async () => {
  const home = profileFor(agents.pydantic.url);
  const scripted = (content) => {
    writeFileSync(join(home, "answers.json"), JSON.stringify([{ action: "accept", content }]));
    return runChat(home, ["--answers", join(home, "answers.json"), "mail"]);
  };
  expect(await runChat(home, ["--yes", "mail"])).toMatchObject({
    status: 0,
    stdout: "Result: sent 'Hello' to ada@example.com\n",
  });
  expect(await scripted({ subject: "Hi" })).toMatchObject({
    status: 0,
    stdout: "Result: sent 'Hi' to ada@example.com\n",
  });
  for (const run of [() => scripted({ approved: false }), () => runChat(home, ["mail"])]) {
    expect(await run()).toMatchObject({ status: 3, stdout: expect.not.stringContaining("sent '") });
  }
});

test("Test reaches each real agent without running it", async () => {
  const chat = openChat(profileFor("http://127.0.0.1:1"));
  const check = (url) =>
    chat.ask({ type: "testProvider", draft: { name: "x", isNew: true, api: "ag-ui", url, model: "", key: null } });
  for (const url of [agents.pydantic.url, agents.maf.url, `${agents.langgraph.url}/legacy`]) await check(url);
  await expect(check(agents.langgraph.url)).rejects.toThrow("There is no such model or address (HTTP 404)");
});

describe("a scripted agent", () => {
  const finished = (outcome) => ({ type: "RUN_FINISHED", outcome });
  const asking = (...interrupts) => finished({ type: "interrupt", interrupts });
  const saying = (delta) => [{ type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta }, finished()];

  test("speaks only through state, and its question is answered there", async () => {
    const elicit = { message: "When?", requestedSchema: { type: "object", properties: { month: { type: "string" } } } };
    const snapshot = (snapshot) => ({ type: "STATE_SNAPSHOT", snapshot });
    const agent = await startRaw(({ state }) =>
      state.month
        ? [
            snapshot({ days: [1] }),
            { type: "STATE_DELTA", delta: [{ op: "add", path: "/response", value: "Planned." }] },
            finished(),
          ]
        : [snapshot({ city: "Kyoto" }), snapshot({ elicit, response: "One thing first." }), finished()],
    );
    const chat = openChat(profileFor(agent.url));
    const id = await chat.send("Plan");
    await chat.answer({ month: "四月" });
    expect(await chat.ended(id)).toEqual([
      "> Plan",
      "One thing first.",
      '{"city":"Kyoto"}',
      "When? Answered",
      '> {"month":"四月"}',
      "Planned.",
      '{"days":[1]}',
    ]);
    const { state, messages } = agent.requests[1].body;
    expect([state, messages.at(-1).content]).toEqual([
      { city: "Kyoto", response: "One thing first.", month: "四月" },
      '{"month":"四月"}',
    ]);
  });

  test("may send anything at all between the events that count", async () => {
    const junk = [
      "not json",
      "null",
      "[]",
      { type: 7 },
      { type: "NEW_THING" },
      { type: "STATE_DELTA", delta: [{ op: "remove", path: "/x" }] },
    ];
    const odd = [
      "TEXT_MESSAGE_CONTENT",
      "TOOL_CALL_ARGS",
      "TOOL_CALL_END",
      "TOOL_CALL_RESULT",
      "MESSAGES_SNAPSHOT",
      "CUSTOM",
    ];
    const agent = await startRaw(() => [...junk, ...odd.map((type) => ({ type })), ...saying("Fine.")]);
    const chat = openChat(profileFor(agent.url));
    const id = await chat.send("One");
    await chat.ended(id);
    await chat.send("Two", id);
    expect(await chat.ended(id)).toEqual(["> One", "Fine.", "> Two", "Fine."]);
  });

  test("gets a bare value for a schema that is no object, and no edit that it does not take", async () => {
    const call = { type: "TOOL_CALL_CHUNK", toolCallId: "c", toolCallName: "wire", delta: '{"to": "Ada"}' };
    const interrupts = [
      { id: "1", reason: "confirmation", message: "Sure?" },
      { id: "2", reason: "input_required", message: "How many?", responseSchema: { type: "integer" } },
      { id: "3", reason: "tool_call", toolCallId: "c", message: "It cannot be undone." },
    ];
    const agent = await startRaw(({ resume }) => (resume ? saying("Thanks.") : [call, asking(...interrupts)]));
    const chat = openChat(profileFor(agent.url));
    const id = await chat.send("Go");
    const [sure, many, review] = await chat.waiting(3);
    expect(review.body.remark).toBe("It cannot be undone.");
    await chat.answer({ value: false }, sure);
    await chat.answer({ value: 3 }, many);
    await expect(chat.answer({ to: "Eve" }, review)).rejects.toThrow("This agent takes no edits.");
    await chat.answer({}, review);
    await chat.ended(id);
    expect(agent.requests[1].body.resume.map(({ payload }) => payload)).toEqual([false, 3, { approved: true }]);
  });

  test("hears in later runs that its call was edited", async () => {
    const call = { type: "TOOL_CALL_CHUNK", toolCallId: "c", toolCallName: "wire", delta: '{"to": "Ada"}' };
    const approval = { id: "1", toolCallId: "c", responseSchema: { properties: { approved: {}, editedArgs: {} } } };
    const result = { type: "TOOL_CALL_RESULT", toolCallId: "c", content: "Wired" };
    const agent = await startRaw((_, __, count) =>
      count === 1 ? [call, asking(approval)] : [result, ...saying("OK")],
    );
    const chat = openChat(profileFor(agent.url));
    const id = await chat.send("Go");
    await chat.answer({ to: "Eve" });
    await chat.ended(id);
    await chat.ended(await chat.send("Again", id));
    expect(agent.requests[2].body.messages.find(({ role }) => role === "tool").content).toMatch(
      /^Wired\n.*to: now "Eve"$/s,
    );
  });

  test.each([
    [403, "Your answer was not sent.", false],
    [502, "Your answer may have arrived", true],
  ])(
    "that fails a resume with %i has the answer given back, and never sent by itself",
    async (status, fate, mayHaveArrived) => {
      const agent = await startRaw(({ resume }, response, count) => {
        if (count === 2) return void response.writeHead(status).end();
        return resume ? saying(resume[0].payload) : [asking({ id: "1", reason: "input_required", message: "Name?" })];
      });
      const chat = openChat(profileFor(agent.url));
      const id = await chat.send("Go");
      await chat.answer({ value: "Ada" });
      expect((await chat.ended(id)).at(-1)).toContain(fate);
      await chat.retry(id);
      const [again] = await chat.waiting();
      expect([again.returned, again.body.draft]).toEqual([
        { type: "restored", mayHaveArrived },
        [[0, { type: "text", text: "Ada" }]],
      ]);
      expect(agent.requests).toHaveLength(2);
      await chat.answer({ value: "Ada" });
      expect(await chat.ended(id)).toEqual(["> Go", "Name? Answered", "Ada"]);
    },
  );

  test("whose stream is cut has none of Midcall's tools run, and one that loops is stopped", async () => {
    const call = (id) => ({
      type: "TOOL_CALL_CHUNK",
      toolCallId: id,
      toolCallName: "demo__plan_trip",
      delta: '{"city":"Atlantis"}',
    });
    const agent = await startRaw((_, __, count) => (count === 1 ? [call("c")] : [call(`c${count}`), finished()]));
    const chat = openChat(
      profileFor(agent.url, { mcpServers: { demo: { ...DEMO, chat: { a: { tools: true, allow: ["plan_trip"] } } } } }),
    );
    const id = await chat.send("Go");
    expect((await chat.ended(id)).slice(1)).toEqual(["plan_trip {}: notRun", expect.stringContaining("was cut off")]);
    expect((await chat.bridge.snapshot()).calls).toEqual([]);
    await chat.retry(id);
    expect((await chat.ended(id)).at(-1)).toContain("stopped after 25 rounds");
  });

  test("gets nothing from the memory of a server that has its name", async () => {
    const responseSchema = { type: "object", properties: { city: { type: "string" } } };
    const agent = await startRaw(() => [
      asking({ id: "1", reason: "input_required", message: "Where?", responseSchema }),
    ]);
    const chat = openChat(profileFor(agent.url, { mcpServers: { a: DEMO } }));
    await chat.send("Go");
    expect((await chat.waiting())[0].memory).toBe(null);
  });
});
