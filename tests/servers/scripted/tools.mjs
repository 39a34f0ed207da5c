import { setTimeout as sleep } from "node:timers/promises";
import { cue } from "./cue.mjs";
import { flags } from "./flags.mjs";

export class RpcError extends Error {
  constructor(code, message, data) {
    super(message);
    Object.assign(this, { code, data });
  }
}

export const never = () => new Promise(() => {});
export const text = (value) => ({
  content: [{ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) }],
});
const STATE = "state \u00e9\n 1";

export function inputRequests(requests) {
  const entries = requests.map(
    (request, i) => `"q${requests.length - i}":{"method":"elicitation/create","params":${request}}`,
  );
  return `{${entries.join(",")}}`;
}

export async function askAll(requests, { cancelOn, exitOn, hang, completes }, call, show) {
  if (exitOn) cue(exitOn).then(() => process.exit(9));
  let answers;
  if (!call.modern) {
    const pushed = requests.map((request) => call.push(request));
    if (cancelOn) {
      await cue(cancelOn);
      for (const { id } of pushed)
        call.notify("notifications/cancelled", { requestId: id, reason: "Request timed out" });
      return text("gave up");
    }
    answers = await Promise.all(pushed.map(({ answer }) => answer));
    if (completes) call.notify("notifications/elicitation/complete", { elicitationId: completes });
  } else if (call.params.requestState === STATE) {
    answers = requests.map((_, i) => call.params.inputResponses[`q${requests.length - i}`]);
  } else {
    return `{"resultType":"input_required","inputRequests":${inputRequests(requests)},"requestState":${JSON.stringify(STATE)}}`;
  }
  return hang ? never() : text(show(answers));
}

const runs = new Map();
function countRun(name) {
  runs.set(name, (runs.get(name) ?? 0) + 1);
  return runs.get(name);
}

async function breakFirstRun(_, call) {
  const run = countRun(call.params.name);
  if (run > 1) return text(`run ${run}`);
  await sleep(20);
  call.channel.drop();
  return never();
}

const task = { taskId: "t1", createdAt: "2031-01-01T00:00:00Z", lastUpdatedAt: "2031-01-01T00:00:00Z", ttlMs: null };
let taskRequest;
let taskAnswer;
export const taskMethods = {
  "tasks/get"() {
    if (taskAnswer) return { ...task, resultType: "complete", status: "completed", result: text(taskAnswer) };
    const inputRequests = { only: { method: "elicitation/create", params: JSON.parse(taskRequest) } };
    return { ...task, resultType: "complete", status: "input_required", pollIntervalMs: 50, inputRequests };
  },
  "tasks/update"({ inputResponses }) {
    taskAnswer = inputResponses.only;
    return { resultType: "complete" };
  },
  "tasks/cancel": () => ({ resultType: "complete" }),
};

let readOnly = {};

/** `cancelOn` and `exitOn` name the file that is their cue. */
const faults = { cancelOn: "string", exitOn: "string", hang: "boolean", completes: "string" };
export const tools = {
  ask: {
    description: "Asks `request` and returns the answer. It can cancel (2025 only), exit, or hang after the answer.",
    takes: { request: "string", ...faults },
    run: (args, call) => askAll([args.request], args, call, ([answer]) => answer),
  },
  ask_many: {
    description: "Asks `request` `count` times at once, with each {n} numbered from 1, and returns the answers.",
    takes: { request: "string", count: "integer", ...faults },
    run(args, call) {
      const requests = Array.from({ length: args.count }, (_, i) => args.request.replaceAll("{n}", i + 1));
      return askAll(requests, args, call, (answers) => answers);
    },
  },
  ask_read_only: {
    annotations: { readOnlyHint: true },
    takes: { request: "string" },
    run(args, call) {
      const result = askAll([args.request], args, call, ([answer]) => answer);
      readOnly.onRepeat?.();
      readOnly = { call };
      return result;
    },
  },
  cut_read_only: {
    description: "Breaks the stream of `ask_read_only`, and replies once that has run again.",
    async run() {
      readOnly.call.channel.drop();
      await new Promise((resolve) => Object.assign(readOnly, { onRepeat: resolve }));
      return text("asked again");
    },
  },
  ask_in_task: {
    description: "Asks `request` from inside a 2026 task.",
    takes: { request: "string" },
    run({ request }) {
      [taskRequest, taskAnswer] = [request, undefined];
      return { ...task, resultType: "task", status: "working", pollIntervalMs: 50 };
    },
  },
  link_required: {
    description:
      "Fails `times` times with -32042 for `url`. The completion notice follows `completeAfterMs`, or leads if that is negative.",
    takes: { url: "string", times: "integer", completeAfterMs: "integer" },
    run({ url, times = 1, completeAfterMs }, call) {
      const run = countRun(url);
      if (run > times) return text(`run ${run}`);
      const complete = () => call.notify("notifications/elicitation/complete", { elicitationId: "e1" });
      if (completeAfterMs < 0) complete();
      else if (completeAfterMs !== undefined) setTimeout(complete, completeAfterMs);
      throw new RpcError(-32042, "Open the page first", {
        elicitations: [{ mode: "url", message: "Open the page.", url, elicitationId: "e1" }],
      });
    },
  },
  state_rounds: {
    description: "Returns `count` rounds that hold only state.",
    takes: { count: "integer" },
    run({ count }, { params }) {
      const round = Number(params.requestState ?? 0);
      return round < count ? { resultType: "input_required", requestState: String(round + 1) } : text(`after ${round}`);
    },
  },
  reply: {
    description: "Returns `result`, which is JSON text.",
    takes: { result: "string" },
    run: ({ result }) => result,
  },
  huge: {
    description: "Returns `bytes` of text.",
    takes: { bytes: "integer" },
    run: ({ bytes }) => text("x".repeat(bytes)),
  },
  slow: {
    description: "Reports `steps` steps of progress, `stepMs` apart.",
    takes: { steps: "integer", stepMs: "integer" },
    async run({ steps = 3, stepMs = 100 }, { params, notify }) {
      for (let progress = 1; progress <= steps; progress++) {
        await sleep(stepMs);
        const { progressToken } = params._meta;
        notify("notifications/progress", { progressToken, progress, total: steps, message: `Step ${progress}` });
      }
      return text("finished");
    },
  },
  add_tool: {
    description: "Adds a tool called `name` and says that the list changed.",
    takes: { name: "string" },
    run({ name }, call) {
      tools[name] = { run: () => text(name) };
      call.toolsChanged();
      return text("added");
    },
  },
  needs_2025: {
    description: "Fails on a 2026 connection as the SDKs do.",
    run(_, { modern }) {
      if (!modern) return text("ran in 2025");
      throw new RpcError(-32600, "Cannot send 'elicitation/create': no back-channel for server-initiated requests.");
    },
  },
  file_issue: {
    description: "Returns its arguments, and how often it has run.",
    annotations: { destructiveHint: true },
    takes: { repo: "string", title: "string", body: "string", priority: "integer" },
    run: (args) => text({ args, run: countRun("file_issue") }),
  },
  "ask.with/schema": {
    takes: { request: "string" },
    outputSchema: { type: "object", properties: { answer: { type: "object" } }, "x-kept": 1 },
    run: (args, call) => askAll([args.request], args, call, ([answer]) => answer),
  },
  reject: {
    run() {
      throw new RpcError(4711, "Not today", { retry: false });
    },
  },
  environment: {
    description: "Returns the variable `name` and the working folder.",
    takes: { name: "string" },
    run: ({ name }) => text({ value: process.env[name], cwd: process.cwd() }),
  },
  break_stream: { description: "Drops the reply of its first run.", run: breakFirstRun },
  break_stream_idempotent: { annotations: { idempotentHint: true }, run: breakFirstRun },
  crash: {
    description: "Exits with status 9.",
    run() {
      process.stderr.write("fatal: out of biscuits\n", () => process.exit(9));
      return never();
    },
  },
};

for (let i = 0; i < Number(flags["extra-tools"] ?? 0); i++) tools[`extra_${i}`] = { run: () => text(`extra ${i}`) };
