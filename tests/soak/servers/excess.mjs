// Tools for the scripted server that go up to a limit, past it, or far past it.
import {
  askAll,
  inputRequests,
  tools as listed,
  never,
  RpcError,
  taskMethods,
  text,
} from "../../servers/scripted/tools.mjs";

const list = (count, item) => Array.from({ length: count }, (_, i) => item(i)).join(",");
const form = (properties) => `{"message":"?","requestedSchema":{"type":"object","properties":{${properties}}}}`;
const SMALL = form('"a":{"type":"string"}');

const QUESTIONS = {
  // The params are the first level.
  levels: (count) => `${SMALL.slice(0, -1)},"x":${"[".repeat(count - 1)}${"]".repeat(count - 1)}}`,
  fields: (count) => form(list(count, (i) => `"f${i}":{"type":"string"}`)),
  options: (count) => form(`"a":{"type":"string","enum":[${list(count, (i) => `"${i}"`)}]}`),
  // These take far more memory than text.
  tinyOptions: (count) => form(`"a":{"enum":[${"0,".repeat(count - 1)}0]}`),
  tinyObjects: (count) => form(`"a":{"oneOf":[${'{"":0},'.repeat(count - 1)}{}]}`),
  // Each definition refers twice to the next.
  doublings(count) {
    const next = (i) => `{"$ref":"#/$defs/d${i + 1}"}`;
    const definitions = list(count, (i) => `"d${i}":{"type":"object","properties":{"l":${next(i)},"r":${next(i)}}}`);
    const schema = `{"type":"object","properties":{"a":${next(-1)}},"$defs":{${definitions},"d${count}":{}}}`;
    return `{"message":"?","requestedSchema":${schema}}`;
  },
};

const repeated = (count, item) => `[${`${item},`.repeat(count - 1)}${item}]`;
const OK = '"content":[{"type":"text","text":"ok"}]';
const TASK = { taskId: "bulk", pollIntervalMs: 50 };

/** Each puts `many`, which is JSON text, somewhere in what the server sends. */
const PLACES = {
  structure: (many) => `{${OK},"structuredContent":{"many":${many}}}`,
  failedStructure: (many) => `{${OK},"isError":true,"structuredContent":{"many":${many}}}`,
  text: (many) => ({ ...text(many), structuredContent: {} }),
  content: (many) => `{"content":${many}}`,
  meta: (many) => `{${OK},"_meta":{"many":${many}}}`,
  tools: (many) => `{"tools":${many}}`,
  error(many) {
    throw new RpcError(4711, "Too many", JSON.parse(many));
  },
  task(many) {
    taskMethods["tasks/get"] = () => `{"taskId":"bulk","status":"completed","result":${PLACES.structure(many)}}`;
    return { ...TASK, resultType: "task", status: "working" };
  },
  notification(many, call) {
    call.notify("notifications/message", { level: "info", data: JSON.parse(many) });
    return text("ok");
  },
};

/** Writes until the client hangs up, and lets no other frame in between. */
function pour(stream, start, piece) {
  const chunk = piece.repeat(65536 / piece.length);
  const write = stream.write.bind(stream);
  const more = (error) => error || setImmediate(() => write(chunk, more));
  stream.write = () => true;
  stream.on("error", () => {});
  write(start, more);
  return never();
}

export const tools = {
  ask_for: {
    takes: { what: "string", count: "integer" },
    run: ({ what, count }, call) => askAll([QUESTIONS[what](count)], {}, call, ([answer]) => answer),
  },
  ask_at_once: {
    description: "Returns how many got each action or error.",
    takes: { count: "integer" },
    run: ({ count }, call) =>
      askAll(Array(count).fill(SMALL), {}, call, (answers) => {
        const counts = {};
        for (const { action, error } of answers) counts[action ?? error.code] = (counts[action ?? error.code] ?? 0) + 1;
        return counts;
      }),
  },
  ask_rounds: {
    takes: { count: "integer" },
    run({ count }, { params }) {
      const round = Number(params.requestState ?? 0);
      if (round === count) return text(`after ${round}`);
      return `{"resultType":"input_required","inputRequests":${inputRequests([SMALL])},"requestState":"${round + 1}"}`;
    },
  },
  many_values: {
    description: "Sends a list of `count` times the JSON `item`, in one of the PLACES.",
    takes: { place: "string", item: "string", count: "integer" },
    run: ({ place, item, count }, call) => PLACES[place](repeated(count, item), call),
  },
  add_large_tool: {
    description: "Lists one more tool, whose schema holds `count` times the JSON `item`.",
    takes: { item: "string", count: "integer" },
    run({ item, count }, call) {
      const inputSchema = { type: "object", examples: JSON.parse(repeated(count, item)) };
      listed.added = { inputSchema, run: () => text("ran") };
      call.toolsChanged();
      return text("added");
    },
  },
  frame_of: {
    description: "Replies with a frame of exactly `bytes`.",
    takes: { bytes: "integer" },
    run({ bytes }, { id }) {
      const padded = (padding) => ({ ...text("fits"), padding });
      return padded("x".repeat(bytes - JSON.stringify({ jsonrpc: "2.0", id, result: padded("") }).length));
    },
  },
  endless_reply: {
    run: (_, { id, channel }) => pour(channel.raw(true), `{"jsonrpc":"2.0","id":${id},"result":"`, "x"),
  },
  endless_question: {
    run: (_, { channel }) => pour(channel.raw(false), '{"jsonrpc":"2.0","id":0,"method":"elicitation/create', "x"),
  },
  endless_lines: { run: (_, { channel }) => pour(channel.raw(true), "{\n", `${" ".repeat(1023)}\n`) },
};
