// The variables and the folder that a server starts with. The host runs as a process, in a home folder of its own.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connectAgent, MIDCALL } from "../clients/agent.mjs";
import { scripted, startBridge } from "./bridge.mjs";

const variable = (name) => `\${env:${name}}`;

/** `servers` is a function of the home folder. `files` are written there first, and may be run. */
function startHost(servers, { env = {}, files = {} } = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "midcall-start-")));
  const write = (name, text) => writeFileSync(join(home, name), text, { mode: 0o755 });
  for (const [name, text] of Object.entries(files)) write(name, text);
  write("mcp.json", JSON.stringify({ mcpServers: servers(home) }));
  const bridge = startBridge(home, { env: { SHELL: "/bin/bash", ...env } });
  onTestFinished(async () => {
    await bridge.stop();
    rmSync(home, { recursive: true, force: true });
  });
  const state = async (name) => (await bridge.snapshot()).servers.find((server) => server.name === name)?.state;
  const host = {
    home,
    write,
    rpc: (request) => bridge.rpc(request),
    snapshot: () => bridge.snapshot(),
    saved: () => JSON.parse(readFileSync(join(home, "mcp.json"), "utf8")).mcpServers,
    async reaches(name, type) {
      return vi.waitUntil(async () => [await state(name)].find((now) => now?.type === type), { timeout: 30_000 });
    },
    async start(server, tool, args) {
      await host.reaches(server, "connected");
      return bridge.startTool(server, tool, args);
    },
    async result(id) {
      const call = async () => (await bridge.snapshot()).calls.find((it) => it.id === id).state;
      await expect.poll(call).toMatchObject({ type: "done" });
      return JSON.parse((await call()).result.blocks[0].text);
    },
    /** The server's value of a variable, and its folder. */
    sees: async (server, name) => host.result(await host.start(server, "environment", { name })),
    async choose(server, folder) {
      write("chosen.json", JSON.stringify([folder]));
      await bridge.rpc({ type: "chooseServerFolder", name: server });
    },
  };
  return host;
}

describe("inherited variables", () => {
  const SECRET = {
    GITHUB_TOKEN: "plain words",
    FORGE: "ghp_madeUp0123456789",
    DATABASE: "postgres://app:hunter2@127.0.0.1/main",
    IN_HEADER: "one",
    IN_VARIABLE: "two",
    IN_ARGUMENT: "three",
    IN_URL: "four",
    IN_OAUTH: "five",
  };
  const ORDINARY = {
    AWS_PROFILE: "work",
    SSH_AUTH_SOCK: "/nowhere/ssh-Xk3vQ9aZ/agent.81",
    XAUTHORITY: "/nowhere/.Xauthority",
    HTTPS_PROXY: "http://me:hunter2@127.0.0.1:1",
    LEVEL: "info",
  };
  const others = {
    remote: {
      enabled: false,
      url: `http://127.0.0.1:1/mcp?token=${variable("IN_URL")}`,
      headers: { "X-Acme": variable("IN_HEADER?"), "X-Profile": variable("AWS_PROFILE") },
      oauth: { clientId: "a", clientSecret: variable("IN_OAUTH") },
    },
    broken: {
      enabled: "no",
      command: "x",
      args: ["--api-key", variable("IN_ARGUMENT"), "--level", variable("LEVEL")],
      env: { API_KEY: variable("IN_VARIABLE:-none"), MODE: variable("LEVEL") },
    },
  };

  test("secrets and other entries' credentials stay behind, unless its own env names them", async () => {
    const trusted = { ...scripted(), env: { GITHUB_TOKEN: variable("GITHUB_TOKEN") } };
    const host = startHost(() => ({ s: scripted(), trusted, ...others }), { env: { ...SECRET, ...ORDINARY } });
    const seen = {};
    for (const name of Object.keys({ ...SECRET, ...ORDINARY })) seen[name] = (await host.sees("s", name)).value;
    expect(seen).toEqual(ORDINARY);
    expect((await host.sees("s", "DBUS_SESSION_BUS_ADDRESS")).value).toContain("no-bus");
    expect((await host.sees("trusted", "GITHUB_TOKEN")).value).toBe(SECRET.GITHUB_TOKEN);

    const call = ["call", "s", "environment", "--args", '{"name": "IN_HEADER"}'];
    const env = { PATH: process.env.PATH, HOME: host.home, MIDCALL_HOME: host.home, ...SECRET };
    expect(JSON.parse(spawnSync(MIDCALL, call, { env, cwd: host.home }).stdout)).toEqual({ cwd: host.home });
  });

  test("a failure names what was kept back, and how to pass it on", async () => {
    const needy = { command: "sh", args: ["-c", "echo 'GITHUB_TOKEN is missing' >&2; exit 1"] };
    const { cause } = await startHost(() => ({ needy }), { env: SECRET }).reaches("needy", "failed");
    expect(cause).toMatch(/status 1.*DATABASE.*FORGE.*GITHUB_TOKEN.*"env"/);
    expect(cause).toContain(variable("GITHUB_TOKEN"));
    expect(cause).not.toContain("hunter2");
  });
});

describe("the login shell", () => {
  const using = (value) => () => ({ s: { ...scripted(), env: { GOT: value } } });

  test("its exports fill variables whole, among banners, and are not inherited", async () => {
    const profile = `printf 'Welcome\\nTEAM=wrong'; export TEAM='a=b\n\n  c\\d\n' OWN=shell; trap 'echo bye' EXIT`;
    const host = startHost(using(`${variable("TEAM")}|${variable("OWN")}`), {
      files: { ".bash_profile": profile },
      env: { OWN: "midcall" },
    });
    expect((await host.sees("s", "GOT")).value).toBe("a=b\n\n  c\\d\n|midcall");
    expect((await host.sees("s", "TEAM")).value).toBeUndefined();
  });

  test("a restart finds a variable and a program that are new", async () => {
    const { command, args } = scripted();
    const env = { GOT: variable("TEAM:-none"), PATH: `/first:${variable("PATH")}` };
    const host = startHost(() => ({ s: { command: "new-runtime", args, env } }));
    expect((await host.reaches("s", "failed")).cause).toContain("new-runtime was not found");
    host.write("new-runtime", `#!/bin/sh\nexec '${command}' "$@"\n`);
    host.write(".bash_profile", 'export TEAM=blue PATH="$HOME:$PATH"');
    await host.rpc({ type: "restartServer", name: "s" });
    expect((await host.sees("s", "GOT")).value).toBe("blue");
    expect((await host.sees("s", "PATH")).value.split(":")).toEqual(expect.arrayContaining(["/first", host.home]));
  });

  test("one that hands an interactive session over is still read", async () => {
    const files = { ".bash_profile": "export TEAM=blue; case $- in *i*) exec true; esac" };
    expect((await startHost(using(variable("TEAM")), { files }).sees("s", "GOT")).value).toBe("blue");
  });

  test.for([
    ["sleep 600", "did not answer within 5 s"],
    ["exit 1", "ended before it listed its variables"],
  ])("one that does `%s` is named, and stops only the servers that need it", async ([profile, cause]) => {
    const servers = () => ({ ...using(variable("TEAM"))(), plain: scripted() });
    const host = startHost(servers, { files: { ".bash_profile": profile } });
    expect((await host.reaches("s", "failed")).cause).toMatch(new RegExp(`TEAM is not set.*/bin/bash, ${cause}`));
    await host.reaches("plain", "connected");
  });
});

describe("the working folder", () => {
  test("it is the home folder, and a relative cwd starts there", async () => {
    const host = startHost((home) => {
      mkdirSync(join(home, "notes"));
      return { none: scripted(), dot: { ...scripted(), cwd: "." }, notes: { ...scripted(), cwd: "notes" } };
    });
    const folders = { none: host.home, dot: host.home, notes: join(host.home, "notes") };
    for (const [name, cwd] of Object.entries(folders))
      expect(await host.sees(name, "PWD")).toEqual({ value: cwd, cwd });
  });

  test("a relative path waits for a folder, which AI apps and the command line do not use", async () => {
    const { command, args } = scripted();
    const entry = (home) => ({
      command: "sh",
      args: ["-c", 'touch "$0"; shift; exec "$@"', join(home, "started"), variable("ROOT:-."), command, ...args],
      gateway: true,
    });
    const host = startHost((home) => ({ s: entry(home) }));
    const [chosen, project] = ["chosen", "project"].map((name) =>
      mkdirSync(join(host.home, name), { recursive: true }),
    );
    expect((await host.reaches("s", "needsFolder")).cause).toContain('"." is a relative path');
    expect(existsSync(join(host.home, "started"))).toBe(false);

    await host.choose("s", chosen);
    expect((await host.sees("s", "PWD")).cwd).toBe(chosen);
    expect(host.saved().s).toEqual({ ...entry(host.home), cwd: chosen, followCaller: true });

    const env = { PATH: process.env.PATH, HOME: host.home, MIDCALL_HOME: host.home };
    const agent = await connectAgent({ env, cwd: project });
    await agent.listed("s__environment");
    expect(JSON.parse((await agent.call("s__environment", { name: "A" })).content[0].text).cwd).toBe(project);
    const call = spawnSync(MIDCALL, ["call", "s", "environment", "--args", '{"name": "A"}'], { env, cwd: project });
    expect(JSON.parse(call.stdout).cwd).toBe(project);
  });

  test.for([undefined, "."])("choosing it keeps what was remembered with the cwd %s", async (cwd) => {
    const entry = { ...scripted(), cwd };
    const host = startHost(() => ({ s: entry }));
    const requestedSchema = { type: "object", properties: { city: { type: "string" } } };
    const call = await host.start("s", "ask", { request: JSON.stringify({ message: "Where?", requestedSchema }) });
    await expect.poll(async () => (await host.snapshot()).questions).toHaveLength(1);
    const [{ id }] = (await host.snapshot()).questions;
    const answer = { type: "submit", draft: [[0, { type: "text", text: "Bergen" }]] };
    await host.rpc({ type: "answerAndKeep", id, answer, keep: { remember: true, standing: null } });
    await host.result(call);

    // A variable is no part of a server's identity, so this stands for an entry that has always had such a path.
    host.write("mcp.json", JSON.stringify({ mcpServers: { s: { ...entry, env: { ROOT: "./data" } } } }));
    await host.reaches("s", "needsFolder");
    await host.choose("s", tmpdir());
    await host.reaches("s", "connected");
    const { entries } = await host.rpc({ type: "listMemory", filter: { query: "", server: null }, limit: 9 });
    expect([entries.map(({ text }) => text), await host.rpc({ type: "listSetAside" })]).toEqual([["Bergen"], []]);
  });
});
