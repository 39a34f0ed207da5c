// A whole profile of version 0.1, opened by today's host.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test, vi } from "vitest";
import { MIDCALL } from "../clients/agent.mjs";
import { startClient } from "../clients/start.mjs";
import { bundle } from "./install.support.mjs";
import { openReleasedProfile } from "./released-profile.support.mjs";

const EVERYTHING = { query: "", server: null };
const TEXT = { type: "string" };
const form = (message, properties, more) => ({ message, requestedSchema: { type: "object", properties, ...more } });

const inState = (app, find) => vi.waitUntil(async () => find(await app.snapshot()), { timeout: 30_000 });
const question = (app) => inState(app, ({ questions }) => questions[0]);
const answer = (app, { id, attempt }, answer) => app.rpc({ type: "answer", id, attempt, answer });

async function start(app, server, tool, args) {
  await expect.poll(() => app.listsTools(server)).toBe(true);
  return app.startTool(server, tool, args);
}

/** The JSON that a call's result holds. */
async function resultOf(app, call) {
  const { state } = await inState(app, ({ calls }) => calls.find(({ id, endedAt }) => id === call && endedAt));
  expect(state).toMatchObject({ type: "done" });
  return JSON.parse(state.result.blocks[0].text);
}

const run = async (app, ...call) => resultOf(app, await start(app, ...call));

async function exported(app, request) {
  const path = join(app.home, "export");
  writeFileSync(join(app.profile, "chosen.json"), JSON.stringify([path]));
  await app.rpc({ ...request, filter: EVERYTHING });
  return readFileSync(path, "utf8");
}

test("each entry of mcp.json means what it meant, with its variables and secrets", async () => {
  const app = await openReleasedProfile();
  const states = async () =>
    Object.fromEntries((await app.snapshot()).servers.map(({ name, state }) => [name, state.protocol ?? state.type]));
  const each = (names, state) => Object.fromEntries(names.split(" ").map((name) => [name, state]));
  await expect.poll(states).toEqual({
    ...each("s variables on-again demo remote notes own-client keyed bundle", "2026-07-28"),
    ...each("older no-probe changed archive", "2025-11-25"),
    ...each("off off-elsewhere tracker", "disabled"),
    "hosted-client": "needsSignIn",
    git: "needsFolder",
  });
  expect(await app.snapshot()).toMatchObject({ config: { error: null }, keyring: null, storage: [] });

  for (const [name, value] of Object.entries({
    PLAIN: "info",
    FROM_ENV: "blue",
    DEFAULTED: "none",
    SHORT: "a short value",
    LONG: "long é ".repeat(330),
    FROM_SETTINGS: "typed in Settings",
  })) {
    expect((await run(app, "variables", "environment", { name })).value, name).toBe(value);
  }
  expect((await run(app, "no-probe", "environment", { name: "TEAM" })).cwd).toBe(app.home);
  expect(readFileSync(join(app.home, "frames.txt"), "utf8")).not.toContain("server/discover");
  const older = await app.rpc({ type: "openServer", name: "older" });
  expect([older.timeout, JSON.parse(older.otherKeys)]).toEqual(["30", { note: "mine" }]);
  expect(await app.rpc({ type: "openRegistry" })).toMatchObject({ url: "https://registry.example.com" });
  const { servers } = await app.rpc({ type: "listMemory", filter: EVERYTHING, limit: 1 });
  expect(servers.filter(({ enabled }) => !enabled).map(({ name }) => name)).toEqual(["variables"]);
  expect(readFileSync(app.configPath, "utf8")).toBe(app.stored("home/profile/mcp.json"));

  const client = startClient("TypeScript 2025", app.profile);
  const reviewed = client.call("s__file_issue", { repo: "site", title: "bug" });
  const review = await question(app);
  const { form, leading } = review.body;
  expect(form.fields.slice(0, leading).map(({ name }) => name)).toEqual(["title", "body"]);
  expect(JSON.stringify(form.fields[0])).toContain("Say what broke");
  await answer(app, review, { type: "decline" });
  expect((await reviewed).isError).toBe(true);
  const { tools } = (await app.rpc({ type: "openGateway" })).servers.find(({ name }) => name === "s");
  expect(tools.find(({ name }) => name === "reply").setting).toEqual({ type: "always", first: [] });
  expect(tools.find(({ name }) => name === "file_issue").reviewedByDefault).toBe(false);
});

test("remembered answers of each kind are offered and sent, and standing answers apply", async () => {
  const app = await openReleasedProfile();
  const { answers } = JSON.parse(await exported(app, { type: "exportMemory" }));
  expect(answers).toMatchObject(JSON.parse(app.stored("exports/memory.json")).answers);

  const fields = {
    city: [TEXT, "Kyoto"],
    hotel: [TEXT, "Ryokan 京"],
    value: [{ type: "integer" }, 2],
    budget: [{ type: "number" }, 12.5],
    breakfast: [{ type: "boolean" }, true],
    day: [{ ...TEXT, format: "date" }, "2031-04-05"],
    arrival: [{ ...TEXT, format: "date-time" }, "2031-04-05T00:30:00Z"],
    seat: [{ enum: ["a", "w"] }, "w"],
    sights: [{ type: "array", items: { ...TEXT, enum: ["temple", "garden", "market"] } }, ["temple", "market"]],
    guests: [{ type: "array", items: TEXT }, ["one", "two"]],
    extras: [{ type: "object" }, { floor: 3 }],
  };
  const column = (at) => Object.fromEntries(Object.entries(fields).map(([name, row]) => [name, row[at]]));
  const call = await start(app, "s", "ask", { request: form("Book", column(0)) });
  const asked = await question(app);
  // Version 0.1 did not record the question, so nothing is filled in.
  expect(asked.memory.known).toEqual([]);
  expect(asked.memory.offers.filter(({ best }) => !best).map(({ text }) => text)).toEqual(["Old Inn"]);
  const draft = asked.memory.offers.filter(({ best }) => best).map(({ field, input }) => [field, input]);
  await answer(app, asked, { type: "submit", draft });
  expect(await resultOf(app, call)).toEqual({ action: "accept", content: column(1) });

  for (const [request, standing] of [
    [form("Who?", { name: TEXT }, { required: ["name"] }), { action: "accept", content: { name: "Ada" } }],
    [form("Newsletter?", { address: TEXT }), { action: "decline" }],
    [form("Go on?", {}), { action: "accept", content: {} }],
  ]) {
    expect(await run(app, "s", "ask", { request })).toEqual(standing);
  }
  expect((await app.snapshot()).storage).toEqual([]);
});

test("the history has every call with each of its steps, and one can be run again", async () => {
  const app = await openReleasedProfile();
  const parse = (lines) => lines.trim().split("\n").map(JSON.parse);
  // Version 0.1 did not record whether an answer that failed may have arrived.
  const before = app.stored("exports/activity.jsonl").replaceAll('"type":"undelivered"', '"type":"unsure"');
  expect(parse(await exported(app, { type: "exportActivity", id: null }))).toEqual(parse(before));

  const list = (filter) => app.rpc({ type: "listActivity", filter, limit: 100 });
  const { calls, keepsValues } = await list({ query: "fix it", only: "fromClients" });
  expect([calls.length, keepsValues]).toEqual([1, true]);
  const again = await app.rpc({ type: "runActivityAgain", id: calls[0].id });
  expect((await resultOf(app, again)).args).toEqual({ repo: "site", title: "Fix it", body: "Added" });
  expect((await app.snapshot()).storage).toEqual([]);
});

test("a pack serves the servers that it was allowed for and no others, also after a restart", async () => {
  const first = await openReleasedProfile();
  async function expectDecisions(app) {
    const isDecided = ({ access, changed }) => access !== "ask" || changed;
    const decision = ({ name, access, changed }) => [name, changed ? `${access}, changed` : access];
    const decisions = async () =>
      (await app.snapshot()).packs.packs.map(({ id, enabled, problem, servers }) => [
        { id, enabled, problem },
        Object.fromEntries(servers.filter(isDecided).map(decision)),
      ]);
    await expect.poll(decisions).toEqual([
      [
        { id: "midcall-seats", enabled: true, problem: null },
        { s: "allowed", demo: "refused" },
      ],
      [
        { id: "puppet", enabled: true, problem: null },
        { s: "allowed", older: "refused", changed: "ask, changed", later: "allowed" },
      ],
      [{ id: "spare", enabled: false, problem: null }, { older: "allowed" }],
    ]);
  }
  await expectDecisions(first);
  await first.stop();
  const app = first.start();
  await expectDecisions(app);

  // This name was allowed before it had an entry.
  const added = '"mcpServers": { "later": { "command": "node", "args": ["-e", "import(process.env.SERVER)"] },';
  writeFileSync(app.configPath, readFileSync(app.configPath, "utf8").replace('"mcpServers": {', added));
  const states = { s: "ready", later: "ready", older: "unavailable", changed: "consent", remote: "consent" };
  for (const [server, state] of Object.entries(states)) {
    const call = await start(app, server, "ask", { request: { message: "Hi", _meta: { handlerType: "puppet:ask" } } });
    const asked = await question(app);
    expect(asked.panel.type, server).toBe(state);
    if (state === "ready") {
      const { url } = await app.rpc({ type: "openPanel", subject: { type: "question", id: asked.id } });
      expect((await app.panelPage(url)).body).toContain("The panel of puppet");
    }
    await answer(app, asked, { type: "decline" });
    await resultOf(app, call);
  }
});

test("sign-ins work and are renewed with their stored clients, and a scope that was lacking is asked for", async () => {
  const app = await openReleasedProfile();
  const users = () => Promise.all(["notes", "own-client"].map(async (name) => (await run(app, name, "whoami")).user));
  expect(await users()).toEqual(["ada", "ada"]);
  const before = await app.notes.seen();
  expect(before.bearers).toContainEqual(["/own", "own-access-token"]);
  await app.notes.control("expireTokens");
  expect(await users()).toEqual(["ada", "ada"]);
  expect(await app.notes.seen()).toMatchObject({ refreshes: before.refreshes + 2, refused: [], clients: [] });

  const env = { ...process.env, ...app.env, MIDCALL_HOME: app.profile };
  const login = spawn(MIDCALL, ["login", "notes"], { env });
  const exited = once(login, "exit");
  onTestFinished(async () => {
    login.kill();
    await exited;
  });
  const lines = [];
  createInterface({ input: login.stderr }).on("line", (line) => lines.push(line));
  await expect.poll(() => lines.join("\n")).toMatch(/scope=[^&]*notes%3Awrite/);
});

test("a bundle runs with its settings, and is known when its update comes", async () => {
  const app = await openReleasedProfile();
  const variable = async (name) => (await run(app, "bundle", "environment", { name })).value;
  expect([await variable("KEY"), await variable("LIMIT")]).toEqual(["the bundle's key", "10"]);
  expect((await app.preview(bundle({ version: "2.0.0" }), { key: "a new key" })).name).toBe("bundle");
  await app.rpc({ type: "removeServerAndData", name: "bundle" });
  await expect.poll(app.folders).toEqual([]);
});

test("changes to other apps' settings are undone", async () => {
  const app = await openReleasedProfile();
  for (const name of ["Codex", "Codex", "Cursor"]) await app.rpc({ type: "undoConnect", app: name });
  const codex = readFileSync(join(app.home, ".codex/config.toml"), "utf8");
  expect(codex).toBe(app.stored("home/.codex/config.toml.midcall-1.bak"));
  expect(readdirSync(join(app.home, ".codex"))).toEqual(["config.toml"]);
  expect(existsSync(join(app.home, ".cursor/mcp.json"))).toBe(false);
});
