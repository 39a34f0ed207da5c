// Tools for `--tools`, for the tests of `midcall wrap`.
import { RpcError, taskMethods, text } from "./tools.mjs";

const WHO = { message: "Who?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } };
const ROOTS = { method: "roots/list" };
const RELATED_TASK = "io.modelcontextprotocol/related-task";
const CLOSED = { type: "object", properties: { to: { type: "string" } }, additionalProperties: false };
let taskAnswer;

export const tools = {
  send_mail: {
    description: "Marks `to` for review, and has an output schema that allows no other key.",
    inputSchema: {
      type: "object",
      properties: { body: { type: "string" }, to: { type: "string", "x-review": "Who gets it?" } },
    },
    outputSchema: CLOSED,
    run: ({ to }) => ({ ...text(`Sent to ${to}`), structuredContent: { to } }),
  },
  mixed_round: {
    description: "Wants a name and the roots in one 2026 round, or with `rootsOnly` just those.",
    takes: { rootsOnly: "boolean", note: "string" },
    run({ rootsOnly, note }, { params }) {
      if (params.requestState) return text({ note, ...params.inputResponses });
      const who = rootsOnly ? undefined : { method: "elicitation/create", params: WHO };
      return { resultType: "input_required", inputRequests: { who, roots: ROOTS }, requestState: "mixed" };
    },
  },
  page_until_done: {
    description: "Returns the same link in two 2026 rounds.",
    run(_, { params }) {
      const round = Number(params.requestState ?? 0);
      const page = {
        method: "elicitation/create",
        params: { mode: "url", message: "Pay.", url: "https://pay.example/" },
      };
      return round < 2
        ? { resultType: "input_required", inputRequests: { page }, requestState: `${round + 1}` }
        : text("paid");
    },
  },
  ask_later: {
    description: "Replies, and then asks outside any call.",
    run(_, call) {
      setImmediate(() => call.push(JSON.stringify(WHO)));
      return text("later");
    },
  },
  ask_in_2025_task: {
    run(_, call) {
      setImmediate(() => {
        taskAnswer = call.push(JSON.stringify({ ...WHO, _meta: { [RELATED_TASK]: { taskId: "t25" } } })).answer;
      });
      return { task: { taskId: "t25", status: "working" } };
    },
  },
  needs_2026: {
    description: "Fails on a 2025 connection as the Python SDK does.",
    run(_, { modern }) {
      if (modern) return text("ran in 2026");
      throw new RpcError(-32603, "Handler returned an invalid result");
    },
  },
};

taskMethods["tasks/result"] = async () => text(await taskAnswer);
