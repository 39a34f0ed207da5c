// Models and agents for the chat's tests, and a way to talk to them through the real host with no browser.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { LLMock } from "@copilotkit/aimock";
import { expect, onTestFinished } from "vitest";
import { asInput, EXE, ROOT, startBridge } from "./bridge.mjs";

export const DEMO = { command: "midcall", args: ["demo"] };
export const APIS = ["openai", "anthropic", "gemini", "ollama"];
export const calling = (name, args = {}) => ({ toolCalls: [{ name, arguments: JSON.stringify(args) }] });
export const isProposal = ({ messages }) => messages[0].content.startsWith("You fill in a form");

/** aimock, until the test ends. `entry(api)` is its entry under `chat`, and `requests()` are in OpenAI's shape. */
export async function startModel(fixtures, options = {}) {
  const mock = new LLMock({ host: "127.0.0.1", port: 0, strict: true, logLevel: "silent", ...options });
  mock.addFixtures(fixtures);
  const url = await mock.start();
  onTestFinished(() => mock.stop());
  return {
    url,
    entry: (api = "openai", more = {}) => ({ api, url, model: "test-model", propose: false, ...more }),
    requests: () => mock.getRequests().map(({ body }) => body),
  };
}

/** A loopback server of the test's own, for bytes that aimock cannot send or show. */
export async function startRaw(respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = request.method === "POST" ? await json(request) : undefined;
    requests.push({ url: request.url, headers: request.headers, body });
    const events = await respond(body, response, requests.length);
    if (!Array.isArray(events)) return;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join(""),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** One of tests/agents. Call `stop` when the file is done with it. */
export async function startAgent(name) {
  const python = join(ROOT, "target/test-tools", `${name}_agent`, EXE ? "Scripts/python.exe" : "bin/python");
  const child = spawn(python, ["-B", join(ROOT, "tests/agents", `${name}_agent.py`)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [url] = await once(createInterface({ input: child.stdout }), "line");
  return { url, stop: () => child.kill("SIGKILL") };
}

export function newProfile(config) {
  const home = mkdtempSync(join(tmpdir(), "midcall-chat-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  writeFileSync(join(home, "mcp.json"), JSON.stringify({ mcpServers: { demo: DEMO }, ...config }, null, 2));
  return home;
}

/** Runs `midcall chat`, with no terminal. */
export async function runChat(home, args, input = "") {
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    MIDCALL_HOME: home,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus`,
  };
  const child = spawn(join(ROOT, `target/debug/midcall${EXE}`), ["chat", ...args], { env });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.end(input);
  const [status] = await once(child, "close");
  return { status, ...output };
}

/** The host on the profile in `home`, until the test ends. */
export function openChat(home, env) {
  const bridge = startBridge(home, { env });
  onTestFinished(() => bridge.stop());
  const config = () => JSON.parse(readFileSync(join(home, "mcp.json"), "utf8"));
  const ask = async (request) => (await bridge.rpc({ type: "chat", request })).value;
  const [opened, statuses] = [new Map(), []];
  bridge.subscribe((events) => {
    for (const { id, change } of events.filter(({ type }) => type === "chat")) {
      if (change.type === "opened") opened.set(id, change);
      if (change.type === "turn" && change.turn.status) statuses.push(change.turn.status);
    }
  });

  const chat = {
    bridge,
    ask,
    config,
    statuses,
    questions: async () => (await bridge.snapshot()).questions,
    send: (text, id = null, provider = Object.keys(config().chat)[0]) => ask({ type: "send", id, provider, text }),
    retry: (id, provider = Object.keys(config().chat)[0]) => ask({ type: "retry", id, provider }),

    /** The conversation as a window would get it now. */
    async read(id) {
      opened.delete(id);
      await ask({ type: "open", id });
      await expect.poll(() => opened.has(id), { interval: 5 }).toBe(true);
      return opened.get(id);
    },

    /** Waits for the turn to end, and gives a line for each entry that shows. */
    async ended(id) {
      // Loading a stored conversation also announces it, as it was before the turn.
      await chat.read(id);
      await expect.poll(async () => (await chat.read(id)).turn.type, { interval: 30 }).toBe("idle");
      return (await chat.read(id)).entries.map(describe).filter(Boolean);
    },

    /** Waits until so many questions wait. */
    async waiting(count = 1) {
      await expect.poll(chat.questions, { interval: 30 }).toHaveLength(count);
      return chat.questions();
    },

    /** Answers the one question that waits, and gives it. An object of values is submitted. */
    async answer(given = {}, question = undefined) {
      const asked = question ?? (await chat.waiting())[0];
      const answer = typeof given === "string" ? { type: given } : given.type ? given : submission(asked, given);
      await bridge.rpc({ type: "answer", id: asked.id, attempt: asked.attempt, answer });
      return asked;
    },
  };
  return chat;
}

function submission({ body: { form } }, values) {
  const input = ([name, value]) => {
    const index = form.fields.findIndex((field) => field.name === name);
    const labels = form.fields[index].control.options?.map(({ label }) => label);
    return [
      index,
      labels ? { type: "choice", picked: [value].flat().map((label) => labels.indexOf(label)) } : asInput(value),
    ];
  };
  return { type: "submit", draft: Object.entries(values).map(input) };
}

function describe(entry) {
  if (entry.type === "call") return `${entry.call.tool} ${entry.call.argumentsJson}: ${entry.call.stage.type}`;
  if (entry.type === "question") return `${entry.message} ${entry.outcome}`;
  if (entry.type === "state") return JSON.stringify(JSON.parse(entry.json));
  return entry.type === "user" ? `> ${entry.text}` : entry.text;
}
