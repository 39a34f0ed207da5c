// A turn with a model, on each of the four APIs, and each way in which it can go wrong.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scripted } from "./bridge.mjs";
import { APIS, calling, DEMO, newProfile, openChat, runChat, startModel, startRaw } from "./chat.support.mjs";

const PLAN = calling("demo__plan_trip", { destination: "Japan" });
const TRIP = [
  { match: { toolResultContains: "Kyoto" }, response: { content: "Enjoy **Kyoto**, 京都!" } },
  { match: { hasToolResult: false }, response: { ...PLAN, reasoning: "The planner knows more." } },
];
const COUNT = calling("demo__plan_trip", {
  city: "Kyoto",
  start_date: "2027-04-02",
  end_date: "2027-04-03",
  interests: ["food"],
});
const KYOTO = [{ action: "accept", content: { city: "kyoto", interests: ["food"] } }];
const always = (response, more) => [{ match: { predicate: () => true }, response, ...more }];
const allowing = (...allow) => ({ mcpServers: { demo: { ...DEMO, chat: { m: { allow } } } } });

describe.each(APIS)("%s", (api) => {
  test("a call is reviewed, its question answered, and the model hears only the result", async () => {
    const model = await startModel(TRIP);
    const chat = openChat(newProfile({ chat: { m: model.entry(api, { key: "k-123456" }) } }));
    const id = await chat.send("Plan a trip to Japan");
    expect((await chat.answer()).body.type).toBe("review");
    const form = await chat.answer({ city: "Kyoto", interests: ["Food"] });
    expect(form).toMatchObject({ server: "demo", client: { name: "Chat (m)", chat: { conversation: id } } });

    expect(await chat.ended(id)).toEqual([
      "> Plan a trip to Japan",
      'plan_trip {"destination":"Japan"}: done',
      "Enjoy **Kyoto**, 京都!",
    ]);
    const [first, second, ...more] = model.requests();
    expect(first.tools.map((tool) => tool.function.name)).toContain("demo__save_to_calendar");
    expect(second.messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool"]);
    expect(more).toEqual([]);
  });

  test("a rate limit is waited out as asked, and a cut stream runs no tool", async () => {
    const model = await startModel([
      {
        match: { userMessage: "Go", sequenceIndex: 0 },
        response: { error: { message: "Slow down" }, status: 429, retryAfter: 2 },
      },
      {
        match: { userMessage: "Go" },
        response: { ...COUNT, content: "I will plan it now." },
        chunkSize: 4,
        latency: 5,
        truncateAfterChunks: 3,
      },
    ]);
    const chat = openChat(newProfile({ ...allowing("plan_trip"), chat: { m: model.entry(api) } }));
    const entries = await chat.ended(await chat.send("Go"));
    expect(chat.statuses).toEqual(["m is busy. Trying again in 2 s."]);
    expect(entries.at(-1)).toBe("The reply was cut off. No tool was run for it.");
    expect((await chat.bridge.snapshot()).calls).toEqual([]);
  });

  test("an event, an error page or a list that never ends is cut off, and its connection is closed", async () => {
    let [status, piece, closed] = [200, "", 0];
    const model = await startRaw((_, response) => {
      response.writeHead(status, { "content-type": "application/json" }).on("close", () => closed++);
      const more = (error) => error || response.write(piece.repeat(8192), more);
      more();
    });
    const entry = { api, url: model.url, model: "endless", propose: false };
    const chat = openChat(newProfile({ mcpServers: {}, chat: { m: entry } }));
    const lines = api === "ollama" ? "xxxxxxx\r" : "data: x\n";
    for (const [sent, poured, said] of [
      [200, "xxxxxxxx", "The reply was stopped at 2 MB, which is Midcall's limit."],
      [200, lines, "The reply was stopped at 2 MB, which is Midcall's limit."],
      [500, "xxxxxx\n\n", "The request was answered with HTTP 500."],
    ]) {
      [status, piece] = [sent, poured];
      expect((await chat.ended(await chat.send("Go"))).at(-1)).toBe(said);
    }
    status = 200;
    const draft = { ...entry, name: "m", isNew: false, key: null };
    await expect(chat.ask({ type: "listModels", draft })).rejects.toThrow("4 MB");
    await expect.poll(() => closed).toBe(4);
  });

  test("a wrong key, a full context and a loop each end with their cause, and Retry goes on", async () => {
    const model = await startModel([
      {
        match: { userMessage: "key", sequenceIndex: 0 },
        response: { error: { message: "Bad key k-123456" }, status: 401 },
      },
      { match: { userMessage: "key" }, response: { content: "Better." } },
      {
        match: { userMessage: "long" },
        response: { error: { message: "This exceeds the context window" }, status: 400 },
      },
      { match: { userMessage: "loop" }, response: COUNT },
    ]);
    const chat = openChat(newProfile({ ...allowing("plan_trip"), chat: { m: model.entry(api, { key: "k-123456" }) } }));
    const id = await chat.send("key");
    expect((await chat.ended(id))[1]).toBe(
      "The key is missing or was refused (HTTP 401). Check it in Settings > Chat.\nIt said: Bad key ••••••••",
    );
    await chat.retry(id);
    expect(await chat.ended(id)).toEqual(["> key", "Better."]);
    await chat.send("long", id);
    expect((await chat.ended(id)).at(-1)).toMatch(/^The conversation no longer fits in the model's context/);
    await chat.send("loop", id);
    expect((await chat.ended(id)).at(-1)).toMatch(/^It was stopped after 25 rounds/);
    expect((await chat.bridge.snapshot()).calls).toHaveLength(25);
  });
});

describe("what a model asks for", () => {
  const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
  const piece = (index, call) => chunk({ tool_calls: [{ index, ...call }] });
  const DONE = [chunk({ content: "Done." }, "stop"), "[DONE]"];
  const askingFor = (calls, end = "tool_calls") =>
    startRaw((_, __, count) => (count === 1 ? [...calls, chunk({}, end), "[DONE]"] : DONE));
  const entry = ({ url }, more) => ({ m: { api: "openai", url, model: "qwen-max", propose: false, ...more } });

  test("bad calls never reach a tool, and the model is told why", async () => {
    const calls = [
      ["demo__plan_trip", '{"destination": 7}'],
      ["demo__plan_trip", '{"destination": "Jap'],
      ["demo.made up", "{}"],
    ];
    const model = await askingFor(
      calls.map(([name, text], at) => piece(at, { id: "same", function: { name, arguments: text } })),
    );
    const chat = openChat(newProfile({ ...allowing("plan_trip"), chat: entry(model) }));
    await chat.ended(await chat.send("Go"));
    const { messages } = model.requests[1].body;
    const results = messages.filter(({ role }) => role === "tool");
    expect(results.map(({ content }) => content)).toEqual([
      expect.stringMatching(/^The tool did not run. Its arguments do not fit its schema.\ndestination: /),
      "The tool did not run. Its arguments are not a valid JSON object.",
      "The tool did not run. There is no tool named demo.made up.",
    ]);
    expect(new Set(results.map((result) => result.tool_call_id)).size).toBe(3);
    expect((await chat.bridge.snapshot()).calls).toEqual([]);
  });

  test("a call that is counted from 1 runs once, with every digit, and nothing is guessed from the model's name", async () => {
    const model = await askingFor([
      piece(1, { id: "a", function: { name: "digits__echo", arguments: "" } }),
      piece(1, { function: { arguments: '{"n": 123456789012345678901234567890}' } }),
    ]);
    const server = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method } = JSON.parse(line);
      const result = { initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "d", version: "1" } },
        "tools/list": { tools: [{ name: "echo", inputSchema: { type: "object" } }] }, "tools/call": { content: [{ type: "text", text: line }] } }[method];
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
    })`;
    const digits = { command: process.execPath, args: ["-e", server], protocol: "2025-11-25" };
    const home = newProfile({ mcpServers: { digits }, chat: entry(model) });
    expect(await runChat(home, ["--yes", "Go"])).toMatchObject({ status: 0, stdout: "Done.\n" });

    const { url, headers, body } = model.requests[1];
    expect(body.messages.filter(({ role }) => role === "tool").map(({ content }) => content)).toEqual([
      expect.stringContaining('"n":123456789012345678901234567890'),
    ]);
    expect([url, headers.authorization, body.model, body.reasoning_effort]).toEqual([
      "/v1/chat/completions",
      undefined,
      "qwen-max",
      undefined,
    ]);
  });

  test.each([["length"], [null]])("whole arguments do not run when the reply ends with %s", async (end) => {
    const model = await askingFor([piece(0, { id: "a", function: COUNT.toolCalls[0] })], end);
    const { status, stderr } = await runChat(newProfile({ chat: entry(model) }), ["--yes", "Go"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("No tool was run for it")]);
    expect(model.requests).toHaveLength(1);
  });

  test("a call that is only written out is reviewed even if its tool is allowed, and any other JSON is a reply", async () => {
    const written = (name) => ({
      content: ` { "name": "${name}", "arguments": { "city": "Kyoto", "interests": null } }`,
    });
    const model = await startModel([
      { match: { userMessage: "Go" }, response: written("demo__plan_trip") },
      ...always(written("Ada")),
    ]);
    const chat = openChat(newProfile({ ...allowing("plan_trip"), chat: { m: model.entry() } }));
    expect(await chat.ended(await chat.send("Show"))).toEqual(["> Show", written("Ada").content]);
    const id = await chat.send("Go");
    expect((await chat.waiting())[0].body.type).toBe("review");
    await chat.ask({ type: "stop", id });
    expect(await chat.ended(id)).toEqual(["> Go", 'plan_trip {"city":"Kyoto"}: notRun', "Stopped."]);
    await chat.retry(id);
    expect((await chat.waiting())[0].body.type).toBe("review");
  });

  test("text with no [DONE] is whole, and a Retry that brings nothing leaves it", async () => {
    const model = await startRaw((_, __, count) => [count === 1 ? DONE[0] : chunk({ refusal: "Not that" }, "stop")]);
    const chat = openChat(newProfile({ mcpServers: {}, chat: entry(model) }));
    const id = await chat.send("Go");
    expect(await chat.ended(id)).toEqual(["> Go", "Done."]);
    await chat.retry(id);
    expect(await chat.ended(id)).toEqual(["> Go", "Done.", expect.stringContaining('"Not that"')]);
  });

  test("the entry's headers and query reach the provider, and events that say nothing have a limit too", async () => {
    const model = await startRaw((_, response) => {
      const more = (error) => error || response.write(`: ${"x".repeat(60_000)}\n\n`, more);
      more();
    });
    const headers = { "User-Agent": "mine/1", "X-Team": "a" };
    const chat = openChat(newProfile({ chat: entry({ url: `${model.url}/a%2Fb/v1?api-version=1` }, { headers }) }));
    expect((await chat.ended(await chat.send("Go"))).at(-1)).toContain("stopped at 64 MB");
    expect(model.requests).toMatchObject([
      {
        url: "/a%2Fb/v1/chat/completions?api-version=1",
        headers: { host: new URL(model.url).host, "user-agent": "mine/1", "x-team": "a" },
      },
    ]);
  });

  test("a key does not follow a redirect to another site, and a long wait is not sat out", async () => {
    const elsewhere = await startRaw(() => DONE);
    const model = await startRaw((_, response, count) => {
      response
        .writeHead(...(count === 1 ? [307, { location: elsewhere.url }] : [429, { "retry-after": "3600" }]))
        .end();
    });
    const home = newProfile({ chat: entry(model, { api: "anthropic", key: "k-123456" }) });
    expect((await runChat(home, ["Go"])).stderr).toContain("HTTP 307");
    expect((await runChat(home, ["Go"])).stderr).toContain("It asks to wait 3600 s.");
    expect(elsewhere.requests).toEqual([]);
  });
});

describe("the person's choices", () => {
  test("an edit and a refusal's note reach the model, and allowing a tool is for this model alone", async () => {
    const model = await startModel([{ match: { hasToolResult: true }, response: { content: "OK" } }, ...always(COUNT)]);
    const chat = openChat(newProfile({ chat: { m: model.entry(), other: model.entry() } }));
    const told = () => model.requests().at(-1).messages.at(-1).content;

    let id = await chat.send("One");
    await chat.answer({ type: "declineWithNote", note: "Lieber Osaka" });
    await chat.ended(id);
    expect(told()).toMatch(/declined this call.*\nLieber Osaka$/s);

    id = await chat.send("Two");
    await chat.bridge.rpc({ type: "stopReviewing", id: (await chat.waiting())[0].id });
    await chat.answer({ city: "Osaka" });
    expect((await chat.ended(id))[1]).toContain('{"city":"Osaka",');
    expect(told()).toMatch(/trip to Osaka.*city: now "Osaka"$/s);
    expect(chat.config().mcpServers.demo).toEqual({ ...DEMO, chat: { m: { allow: ["plan_trip"] } } });

    expect((await chat.ended(await chat.send("Three")))[1]).toMatch(/: done$/);
    await chat.send("Four", null, "other");
    expect((await chat.waiting())[0].body.type).toBe("review");
  });

  test("a tool that was not chosen is neither offered nor run, and a choice that cannot be read offers nothing", async () => {
    const model = await startModel([{ match: { hasToolResult: true }, response: { content: "OK" } }, ...always(COUNT)]);
    const mcpServers = {
      demo: { ...DEMO, chat: { m: { tools: ["pick_seat"] } } },
      hidden: { ...scripted(), chat: { m: { tools: false } } },
      off: { ...scripted(), enabled: false },
    };
    const { stderr } = await runChat(newProfile({ mcpServers, chat: { m: model.entry() } }), ["--yes", "Go"]);
    expect(stderr).toContain("did not run. There is no tool named demo__plan_trip.");
    expect(model.requests()[0].tools.map((tool) => tool.function.name)).toEqual(["demo__pick_seat"]);

    const misspelt = newProfile({
      mcpServers: { demo: { ...DEMO, chat: { m: { tool: false } } } },
      chat: { m: model.entry() },
    });
    expect(await runChat(misspelt, ["Go"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Its "chat" key must look like'),
    });
    expect(model.requests()).toHaveLength(2);
  });

  test.each([
    [{ tools: ["plan_trip"] }, {}, 'Its "chat" key must look like'],
    [{ M: { tools: false } }, {}, 'limits the tools of "M", and there is no model of that name'],
    [{}, { apiKey: "k-123456" }, 'It has "apiKey", which Midcall calls "key".'],
    [{}, { proposals: false }, 'It has "proposals", which Midcall calls "propose".'],
  ])("%j with %j sends nothing, and says why", async (choice, more, cause) => {
    const model = await startModel(always({ content: "OK" }));
    const home = newProfile({
      mcpServers: { demo: { ...DEMO, chat: choice } },
      chat: { m: model.entry("openai", more) },
    });
    expect([(await runChat(home, ["Go"])).stderr, model.requests()]).toEqual([expect.stringContaining(cause), []]);
  });

  test("servers with names in another script can be told apart, and a model that is removed gets nothing more", async () => {
    const model = await startModel(
      always(({ tools }) =>
        calling(
          tools.find((tool) => tool.function.description.includes('"plan_trip" of the server "自宅"')).function.name,
        ),
      ),
    );
    const chat = openChat(newProfile({ mcpServers: { 仕事: DEMO, 自宅: DEMO }, chat: { m: model.entry() } }));
    const id = await chat.send("Go");
    expect((await chat.answer()).server).toBe("自宅");
    await chat.waiting();
    await chat.ask({ type: "removeProvider", name: "m" });
    await chat.answer({ city: "Kyoto", interests: ["Food"] });
    expect((await chat.ended(id)).at(-1)).toContain("nothing more was sent to it");
    expect(model.requests()).toHaveLength(1);
  });

  test("Stop withdraws the question, and Retry does not run the tool again", async () => {
    const model = await startModel([
      { match: { hasToolResult: true }, response: { content: "I see." } },
      ...always(PLAN),
    ]);
    const chat = openChat(newProfile({ ...allowing("plan_trip"), chat: { m: model.entry() } }));
    const id = await chat.send("Go");
    await chat.waiting();
    await chat.ask({ type: "stop", id });
    expect(await chat.questions()).toEqual([]);
    await chat.retry(id);
    expect(await chat.ended(id)).toEqual(["> Go", 'plan_trip {"destination":"Japan"}: unfinished', "I see."]);
    expect((await chat.bridge.snapshot()).calls.map(({ state }) => state.type)).toEqual(["stopped"]);
  });
});

describe("midcall chat", () => {
  test("a script answers the tool's question, and only --yes passes the review", async () => {
    const model = await startModel([
      { match: { toolResultContains: "cancelled" }, response: { content: "Stopped." } },
      { match: { toolResultContains: "declined" }, response: { content: "Pity." } },
      ...TRIP,
    ]);
    const home = newProfile({ chat: { first: { api: "ollama" }, m: model.entry() } });
    const answers = join(home, "answers.json");
    writeFileSync(answers, JSON.stringify(KYOTO));
    const run = (...more) => runChat(home, ["--with", "m", "--answers", answers, ...more, "Plan a trip"]);
    expect(await run("--yes")).toMatchObject({ status: 0, stdout: "Enjoy **Kyoto**, 京都!\n" });
    expect(await run()).toMatchObject({
      status: 3,
      stdout: "Pity.\n",
      stderr: expect.stringContaining("--yes lets tools run"),
    });
    for (const wrong of [[...KYOTO, ...KYOTO], [{ ...KYOTO[0], expect: { fields: ["other"] } }]]) {
      writeFileSync(answers, JSON.stringify(wrong));
      expect(await run("--yes")).toMatchObject({ status: 4 });
    }
    expect(await runChat(home, ["Hi"])).toMatchObject({
      status: 2,
      stderr: 'midcall: "first" cannot be used. "url" is missing.\n',
    });
  });

  test("without a message each line is one, and no reply can steer the terminal", async () => {
    const model = await startModel(always(({ messages }) => ({ content: `\u001b[2J${messages.length}` })));
    const { status, stdout } = await runChat(newProfile({ chat: { m: model.entry() } }), [], "One\r\n\r\nTwo\r\n");
    expect([status, stdout.includes("\u001b"), stdout.replace(/.*2J/g, "")]).toEqual([0, false, "2\n4\n"]);
  });

  test("with no model it says how to add one", async () => {
    expect(await runChat(newProfile({}), ["Hi"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Settings > Chat"),
    });
  });
});
