// `midcall wrap` between a bare client and a server, and the real host as its app. No browser is needed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, vi } from "vitest";
import { MIDCALL } from "../clients/agent.mjs";
import { asInput, ROOT, scripted, startBridge } from "./bridge.mjs";

export const ERAS = ["2025-11-25", "2026-07-28"];
export const WHO = {
  message: "Who?",
  requestedSchema: { type: "object", properties: { name: { type: "string", title: "Name" } }, required: ["name"] },
};
export const LINK = { mode: "url", message: "Open it.", url: "https://page.example/a", elicitationId: "e1" };
export const asking = (params = WHO) => ({ request: JSON.stringify(params) });
export const accepted = (name) => ({ action: "accept", content: { name } });
export const textOf = (reply) => reply.result.content.map((block) => block.text).join("\n");
export const echoed = (reply) => JSON.parse(reply.result.content[0].text);

/** Resolves to what `find` gives, once it gives something. */
export const found = (find) => vi.waitUntil(find, { timeout: 30_000, interval: 20 });

/** A scratch profile until the test ends. */
export function newHome(config) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "midcall-wrap-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  if (config) writeFileSync(join(home, "mcp.json"), JSON.stringify(config));
  return home;
}

export function project(home, name) {
  mkdirSync(join(home, name), { recursive: true });
  return join(home, name);
}

/** The host on that profile, with a person at it. */
export async function startApp(home) {
  const [links, BROWSER] = ["links.txt", "browser.sh"].map((name) => join(home, name));
  writeFileSync(links, "");
  writeFileSync(BROWSER, `#!/bin/sh\nprintf '%s\\n' "$1" >> '${links}'\n`, { mode: 0o755 });
  const bridge = startBridge(home, { env: { BROWSER } });
  onTestFinished(bridge.stop);
  // It listens before it answers.
  await bridge.snapshot();
  const waiting = async () => (await bridge.snapshot()).questions;
  const answer = ({ id, attempt }, given) => bridge.rpc({ type: "answer", id, attempt, answer: given });
  const draft = ({ body }, values) =>
    Object.entries(values).map(([name, value]) => [
      body.form.fields.findIndex((field) => field.name === name),
      asInput(value),
    ]);
  const calls = async () => (await bridge.rpc({ type: "listActivity", filter: {}, limit: 100 })).calls;
  return {
    ...bridge,
    waiting,
    answer,
    draft,
    calls,
    question: (fits = () => true) => found(async () => (await waiting()).find(fits)),
    submit: (question, values = {}) => answer(question, { type: "submit", draft: draft(question, values) }),
    openedLinks: () => readFileSync(links, "utf8").split("\n").filter(Boolean),
    /** The last word on a question. */
    outcome: ({ id }) =>
      found(async () => {
        const outcome = (await bridge.snapshot()).ended.find((ended) => ended.id === id)?.outcome;
        return outcome && !["answered", "sent"].includes(outcome.type) && outcome;
      }),
    /** The timeline of the newest call of `tool`, once that has ended. */
    async timeline(tool) {
      const { id } = await found(async () => (await calls()).find((call) => call.target.name === tool && call.endedAt));
      return bridge.rpc({ type: "openActivity", id });
    },
  };
}

/** It gets no display, so it can start no app. */
export function spawnWrapper(
  home,
  { command, args },
  { flags = ["--name", "s"], cwd = project(home, "alpha"), env, midcall = MIDCALL } = {},
) {
  const child = spawn(midcall, ["wrap", ...flags, "--", command, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, MIDCALL_HOME: home, ...env },
  });
  const wrapper = { child, stderr: "", ended: once(child, "close").then(([code, signal]) => code ?? signal) };
  child.stderr.on("data", (text) => {
    wrapper.stderr += text;
  });
  child.stdin.on("error", () => {});
  onTestFinished(async () => {
    child.stdin.end();
    await wrapper.ended;
  });
  return wrapper;
}

/** The scripted server with the tools for these tests. `received` gives the frames that reached it. */
export function loggedServer(home, ...flags) {
  const log = join(mkdtempSync(join(home, "log-")), "frames");
  const lines = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").filter(Boolean) : []);
  const tools = join(ROOT, "tests/servers/scripted/wrapped.mjs");
  const received = (method) =>
    lines()
      .map((line) => JSON.parse(line))
      .filter((frame) => frame.method === method);
  return { ...scripted("--log", log, "--tools", tools, ...flags), lines, received };
}

/** A client that has opened its session and, unless `lists` is false, listed the tools. */
export async function connect(home, era, options = {}) {
  const { server = loggedServer(home), capabilities = {}, name = "codex-mcp-client", lists = true } = options;
  const wrapper = spawnWrapper(home, server, options);
  const [frames, clientInfo] = [[], { name, version: "1" }];
  createInterface({ input: wrapper.child.stdout }).on("line", (line) => frames.push({ ...JSON.parse(line), line }));
  const write = (frame) => wrapper.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...frame })}\n`);
  const modern = {
    "io.modelcontextprotocol/protocolVersion": era,
    "io.modelcontextprotocol/clientInfo": clientInfo,
    "io.modelcontextprotocol/clientCapabilities": capabilities,
  };
  let lastId = 0;
  const client = {
    wrapper,
    server,
    /** All that the client has been sent. */
    frames,
    write,
    /** Gives the request's id, which is also its progress token. */
    send(method, params = {}) {
      const id = ++lastId;
      write({ id, method, params: { ...params, _meta: { progressToken: id, ...(era === ERAS[1] && modern) } } });
      return id;
    },
    reply: (id) => found(() => frames.find((frame) => frame.id === id && !frame.method)),
    asked: (method) => found(() => frames.find((frame) => frame.method === method)),
    request: (method, params) => client.reply(client.send(method, params)),
    start: (tool, args = {}, more = {}) => client.send("tools/call", { name: tool, arguments: args, ...more }),
    call: (tool, args, more) => client.reply(client.start(tool, args, more)),
    cancel: (requestId) => write({ method: "notifications/cancelled", params: { requestId } }),
  };
  client.opened = await (era === ERAS[1]
    ? client.request("server/discover")
    : client.request("initialize", { protocolVersion: era, capabilities, clientInfo }));
  if (era === ERAS[0]) write({ method: "notifications/initialized" });
  if (lists) {
    expect(client.opened.error).toBeUndefined();
    client.tools = (await client.request("tools/list")).result.tools;
  }
  return client;
}

/** A profile, its running app, and a client. */
export async function wrapped(era, { config, ...options } = {}) {
  const home = newHome(config);
  const app = await startApp(home);
  return { home, app, client: await connect(home, era, options) };
}
