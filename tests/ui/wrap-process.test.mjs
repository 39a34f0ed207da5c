// The wrapper as a process: what passes through it, and what it leaves behind.
import { copyFileSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { MIDCALL } from "../clients/agent.mjs";
import { descendants, isAlive } from "../window/harness/processes.mjs";
import { scripted } from "./bridge.mjs";
import { connect, ERAS, echoed, found, newHome, project, spawnWrapper, startApp, textOf } from "./wrap.support.mjs";

const shell = (script) => ({ command: "/bin/sh", args: ["-c", script] });
const node = (script) => ({ command: process.execPath, args: ["-e", script] });

test("every byte passes both ways, whatever it is, with the app running", async () => {
  const home = newHome();
  await startApp(home);
  const sent = Buffer.concat([
    Buffer.from(
      '{ "id" : 1, "method":"tools/call", "params":{"name":"t","arguments":{"n":1.50,"n":1e400,"s":"\\ud83d"}} }\r\n',
    ),
    Buffer.from('{"jsonrpc":"2.0","id":1,"result":{"10":1,"2":123456789012345678901234567890,"_meta":{"x/y":[]}}}\n'),
    Buffer.from('[{"id":2,"method":"roots/list"} , {"method":"vendor/unknown"}]\n\nnot JSON \n'),
    Buffer.from([0xff, 0xfe, 0x0a]),
    Buffer.from(`{"id":3,"method":"tools/call","params":{"name":"t","arguments":{"a":"${"x".repeat(20_000_000)}"}}}\n`),
    Buffer.from('{"id":3,"result":{}}\n{"no line break":'),
  ]);
  const { child, ended } = spawnWrapper(home, { command: "cat", args: [] });
  child.stdin.end(sent);
  expect((await buffer(child.stdout)).equals(sent)).toBe(true);
  expect(await ended).toBe(0);
});

test.each(ERAS)(
  "the server has the client's folder and variables, and only the capability is added, in %s",
  async (era) => {
    const home = newHome();
    const cwd = project(home, "beta");
    const client = await connect(home, era, { cwd, env: { FLAVOUR: "mint" }, capabilities: { roots: {} } });
    expect(echoed(await client.call("environment", { name: "FLAVOUR" }))).toEqual({ value: "mint", cwd });
    expect(client.server.lines()[0]).toContain('{"roots":{},"elicitation":{"form":{},"url":{}}}');
    expect(client.tools.some(({ name }) => name.includes("midcall"))).toBe(false);
  },
);

test("the small program takes over, and a `midcall` that was copied without it wraps by itself", async () => {
  const home = newHome();
  const copy = join(home, "midcall");
  copyFileSync(MIDCALL, copy);
  for (const [midcall, running] of [
    [MIDCALL, `${MIDCALL}-wrap`],
    [copy, copy],
  ]) {
    const client = await connect(home, ERAS[0], { midcall, env: { FLAVOUR: "mint" } });
    expect(echoed(await client.call("environment", { name: "FLAVOUR" })).value).toBe("mint");
    expect(readlinkSync(`/proc/${client.wrapper.child.pid}/exe`)).toBe(running);
  }
});

test("a server that refuses the modes of elicitation still starts", async () => {
  const server = node(`require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, params } = JSON.parse(line);
    if (id === undefined) return;
    const refuses = Object.keys(params.capabilities.elicitation).length > 0;
    console.log(JSON.stringify(refuses ? { id, error: { code: -32603, message: "Unrecognized field" } } : { id, result: params }));
  })`);
  const client = await connect(newHome(), ERAS[0], { server, lists: false });
  expect(client.frames).toHaveLength(1);
  expect(client.opened.result.capabilities).toEqual({ elicitation: {} });
});

test("the exit status, stderr and last words pass, while the client's input is still open", async () => {
  const wrapper = spawnWrapper(newHome(), shell("echo oops >&2; printf last; exit 7"));
  expect(await text(wrapper.child.stdout)).toBe("last");
  expect([await wrapper.ended, wrapper.stderr]).toEqual([7, "oops\n"]);
});

test.each([
  ["kill -TERM $$", "SIGTERM"],
  ["kill -KILL $$", "SIGKILL"],
  ["ulimit -c 0; kill -SEGV $$", 139],
])("a server that dies of `%s` ends the wrapper with %s", async (script, status) => {
  const wrapper = spawnWrapper(newHome(), shell(script));
  wrapper.child.stdout.resume();
  expect(await wrapper.ended).toBe(status);
});

test("a command that is missing or cannot run has a shell's status, and says so", async () => {
  const home = newHome({});
  for (const [command, status, message] of [
    ["no-such-server", 127, "The command no-such-server was not found."],
    [join(home, "mcp.json"), 126, "did not start: Permission denied"],
  ]) {
    const wrapper = spawnWrapper(home, { command, args: [] });
    expect([await wrapper.ended, wrapper.stderr]).toEqual([status, expect.stringContaining(message)]);
  }
});

test.each(["SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR2"])(
  "%s reaches the server, which decides",
  async (signal) => {
    const script = `process.on("${signal}", () => process.exit(42)); console.error("ready"); process.stdin.resume()`;
    const wrapper = spawnWrapper(newHome(), node(script));
    await found(() => wrapper.stderr.includes("ready"));
    wrapper.child.kill(signal);
    expect(await wrapper.ended).toBe(42);
  },
);

test("after the end of input, a slow server still gets its reply through", async () => {
  const { child, ended } = spawnWrapper(
    newHome(),
    shell(`cat >/dev/null; sleep 4; echo '{"id":1,"result":{}}'; exit 5`),
  );
  child.stdin.end('{"id":1,"method":"prompts/list"}\n');
  expect([await text(child.stdout), await ended]).toEqual(['{"id":1,"result":{}}\n', 5]);
});

test.each([
  ["its input ends", (child) => child.stdin.end()],
  ["the wrapper is killed", (child) => child.kill("SIGKILL")],
  ["the server is killed", (_, server) => process.kill(server, "SIGKILL")],
])("nothing of a stubborn server is left when %s", async (_, end) => {
  const home = newHome();
  const { wrapper } = await connect(home, ERAS[0], { server: scripted("--stubborn", join(home, "ids")) });
  const family = descendants(wrapper.child.pid);
  const ids = JSON.parse(readFileSync(join(home, "ids"), "utf8"));
  expect(family.map(({ pid }) => pid)).toEqual(expect.arrayContaining(ids));
  end(wrapper.child, ids[0]);
  await wrapper.ended;
  await expect.poll(() => family.filter(isAlive)).toEqual([]);
});

test("an app that has stopped reading costs calls nothing", async () => {
  const home = newHome();
  const app = await startApp(home);
  const client = await connect(home, ERAS[0]);
  await client.call("huge", { bytes: 1 });
  await app.timeline("huge");
  process.kill(app.pid, "SIGSTOP");
  try {
    for (let call = 0; call < 30; call++)
      expect(textOf(await client.call("huge", { bytes: 500_000 }))).toHaveLength(500_000);
  } finally {
    process.kill(app.pid, "SIGCONT");
  }
  await expect.poll(async () => (await app.calls()).filter((call) => !call.endedAt)).toEqual([]);
  // The others were left out, not piled up.
  expect((await app.calls()).length).toBeLessThan(20);
});
