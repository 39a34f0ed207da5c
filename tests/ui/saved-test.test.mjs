// "Save as test": each script is really run, against the server as it was and after an edit.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent, MIDCALL } from "../clients/agent.mjs";
import { goTo, shown } from "./app.steps.mjs";
import { asInput } from "./bridge.mjs";
import { nodeServer, openApp, scripted, scriptedOverHttp } from "./harness.mjs";
import { asking, connect, ERAS, found, newHome, project, startApp, WHO } from "./wrap.support.mjs";

const HOSTILE = `it's "$(touch pwned)" \`touch pwned\` $HOME \\n\nANSWERS\né`;

function run(home, path, variables) {
  const PATH = `${dirname(MIDCALL)}:${process.env.PATH}`;
  const env = { PATH, HOME: home, MIDCALL_HOME: home, BROWSER: "true", ...variables };
  return spawnSync("sh", [path], { env, cwd: "/", encoding: "utf8" });
}

function choose(home) {
  const path = join(home, "test.sh");
  writeFileSync(join(home, "chosen.json"), JSON.stringify([path]));
  return path;
}

/** Saves the newest call, once it has ended. */
async function save(app, home) {
  const { id } = await found(async () => (await app.calls()).slice(0, 1).find((call) => call.endedAt));
  const path = choose(home);
  const { variables } = await app.rpc({ type: "saveAsTest", id });
  return { variables, text: readFileSync(path, "utf8"), run: (env) => run(home, path, env) };
}

async function answer(app, message, content) {
  const question = await found(async () => (await app.snapshot()).questions.find((it) => it.message === message));
  const { id, attempt, body } = question;
  const field = (name) => body.form.fields.findIndex((it) => it.name === name);
  const draft = Object.entries(content).map(([name, input]) => [field(name), input]);
  await app.rpc({ type: "answer", id, attempt, answer: { type: "submit", draft } });
}

async function release(app, more) {
  await answer(app, "Where to?", { target: { type: "choice", picked: [1] } });
  await answer(app, "Release it?", { sure: asInput(true), ...more });
}

test("a saved test passes, holds no secret, and fails when a question is removed or changed", async () => {
  const server = nodeServer("ts_release.mjs", HOSTILE, "", "--password=arg-secret-1");
  const entry = { ...server, cwd: "~", env: { RELEASE_TOKEN: "env-secret-2" }, timeout: 300 };
  const app = await openApp({ servers: { s: entry } });
  const { page, home } = app;
  await app.startTool("s", "release", { note: HOSTILE });
  await release(app, { password: asInput("typed-secret-3") });
  await goTo(page, "Activity");
  const timeline = page.getByRole("region", { name: "Timeline" });
  await timeline.getByRole("heading", { name: "Done" }).waitFor();
  const path = choose(home);
  await page.getByRole("button", { name: "Save as test" }).click();
  await shown(timeline).toContain(`sh ${path}`);
  await shown(timeline).toContain("until you set TEST_RELEASE_TOKEN, TEST_PASSWORD, TEST_PASSWORD_3 in");
  expect(await app.axeViolations()).toEqual([]);
  expect(readFileSync(path, "utf8")).not.toMatch(/secret-\d|•/);

  const secrets = { TEST_RELEASE_TOKEN: "a b", TEST_PASSWORD: "c*", TEST_PASSWORD_3: 'd"\\' };
  expect(run(home, path, { ...secrets, TEST_PASSWORD_3: "" })).toMatchObject({
    status: 2,
    stderr: "Set TEST_PASSWORD_3 to the value of password in answer 2.\n",
  });
  const passed = run(home, path, secrets);
  expect(passed).toMatchObject({ status: 0 });
  expect(JSON.parse(passed.stdout)).toEqual({
    note: HOSTILE,
    answers: [{ target: "live" }, { sure: true, password: 'd"\\' }],
    folder: home,
    token: "a b",
    words: [HOSTILE, "", "--password=c*"],
  });
  expect(existsSync(join(home, "pwned"))).toBe(false);
  for (const EDIT of ["drop 0", "drop 1", "reword", "retype"]) {
    expect(run(home, path, { ...secrets, EDIT }), EDIT).toMatchObject({ status: 4 });
  }
});

test("a wrapped call is saved with its own command, folder, era and reviewed arguments, until Midcall quits", async () => {
  const home = newHome({ mcpServers: { s: scripted() }, wrapped: { s: { review: { release: ["note"] } } } });
  const app = await startApp(home);
  const client = await connect(home, ERAS[0], { server: nodeServer("ts_release.mjs", "--token", "arg-secret-1") });
  const call = client.start("release", { note: "proposed" });
  await app.submit(await app.question(), { note: "edited" });
  await release(app);
  await client.reply(call);
  const saved = await save(app, home);
  expect(saved.text).toContain(`--protocol ${ERAS[0]}`);
  expect(saved.text).not.toContain("arg-secret-1");
  const echo = JSON.parse(saved.run({ TEST_TOKEN: "t" }).stdout);
  expect(echo).toMatchObject({ note: "edited", folder: project(home, "alpha"), words: ["--token", "t"] });
  expect(saved.run({ TEST_TOKEN: "t", EDIT: "retype" })).toMatchObject({ status: 4 });

  await app.stop();
  await expect(save(await startApp(home), home)).rejects.toThrow("does not say how this call's server was started");
});

test("an AI app's call runs in its project, and details that were saved to disk give the same test", async () => {
  const home = newHome({ mcpServers: { s: { ...nodeServer("ts_release.mjs"), gateway: true } } });
  const before = await startApp(home);
  await before.rpc({ type: "keepActivityValues", enabled: true });
  const agent = await connectAgent({ env: { HOME: home, MIDCALL_HOME: home }, cwd: project(home, "beta") });
  await agent.listed("s__release");
  const call = agent.call("s__release", { note: "n", more: { $env: "HOME" } });
  await release(before, { password: asInput("typed-secret-3") });
  await call;
  const fresh = await save(before, home);
  expect(fresh.variables).toEqual(["TEST_MORE", "TEST_PASSWORD"]);
  expect(fresh.text).not.toContain("did not keep the questions' words");
  await before.stop();

  const saved = await save(await startApp(home), home);
  expect(saved.text).toBe(fresh.text);
  expect(JSON.parse(saved.run({ TEST_MORE: "1", TEST_PASSWORD: "p" }).stdout).folder).toBe(join(home, "beta"));
});

test("values that were not kept come from variables, and a stopped call gives no test", async () => {
  const env = { RELEASE_TOKEN: `\${env:A:-x y}/\${env:B?}/\${env:HOME}` };
  const home = newHome({ mcpServers: { s: { ...nodeServer("ts_release.mjs"), env, cwd: "my app" } } });
  project(home, "my app");
  const before = await startApp(home);
  await found(() => before.listsTools("s"));
  const stopped = await before.startTool("s", "release", {});
  await before.question();
  await before.rpc({ type: "stopCall", id: stopped });
  await expect(save(before, home)).rejects.toThrow("has not finished");
  await before.startTool("s", "release", { note: "n" });
  await release(before);
  expect((await save(before, home)).variables).toEqual([]);
  await before.stop();

  const saved = await save(await startApp(home), home);
  expect(saved.variables).toEqual(["TEST_ARGUMENTS", "TEST_ANSWER_1", "TEST_ANSWER_2"]);
  expect(saved.text).toContain("did not keep the questions' words");
  expect(saved.run()).toMatchObject({ status: 2, stdout: "" });
  const values = {
    TEST_ARGUMENTS: '{"note":"m"}',
    TEST_ANSWER_1: '{"target":"live"}',
    TEST_ANSWER_2: '{"sure":false}',
  };
  const echo = JSON.parse(saved.run(values).stdout);
  expect(echo).toMatchObject({ note: "m", folder: join(home, "my app"), token: `x y//${home}` });
  expect(saved.run({ ...values, EDIT: "drop 0" })).toMatchObject({ status: 4 });
});

test("a remote server's test has its refusals, and one answer for a link that came back", async () => {
  const home = newHome({ mcpServers: { "-far": { url: await scriptedOverHttp() }, s: scripted() } });
  const app = await startApp(home);
  await found(async () => (await app.listsTools("-far")) && app.listsTools("s"));
  await app.startTool("-far", "ask", asking(WHO));
  await app.answer(await app.question(), { type: "decline" });
  expect((await save(app, home)).run()).toMatchObject({ status: 0, stdout: '{"action":"decline"}\n' });

  await app.startTool("s", "link_required", { url: "https://a.example/", times: 2, completeAfterMs: 0 });
  await app.answer(await app.question(), { type: "open" });
  expect((await save(app, home)).run()).toMatchObject({ status: 0, stdout: "run 3\n" });
});
