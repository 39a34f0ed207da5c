// Answers requests in either era. Results are JSON text, so that key order survives JavaScript.
import { flags } from "./flags.mjs";
import { never, RpcError, taskMethods, tools } from "./tools.mjs";

export const listeners = new Set();
const answers = new Map();
let nextId = 0;

const json = JSON.stringify;
const notification = (method, params) => json({ jsonrpc: "2.0", method, params });
const capabilities = { tools: { listChanged: true }, prompts: {}, resources: {} };
const serverInfo = { name: "scripted", version: "1.0.0" };
const cacheable = { resultType: "complete", ttlMs: 0, cacheScope: "private" };

function page(key, items, cursor = "0") {
  const end = Number(cursor) + Number(flags["page-size"] ?? items.length);
  return { [key]: items.slice(Number(cursor), end), nextCursor: end < items.length ? String(end) : undefined };
}

function context(id, params, channel) {
  const notify = (method, body) => channel.write(notification(method, body));
  return {
    id,
    params,
    channel,
    notify,
    modern: params._meta?.["io.modelcontextprotocol/protocolVersion"] !== undefined,
    toolsChanged() {
      for (const listener of listeners) listener.write(notification("notifications/tools/list_changed"));
    },
    /** `heard` gets every reply to the question, and `answer` the first. */
    push(request, heard) {
      const id = nextId++;
      channel.write(`{"jsonrpc":"2.0","id":${id},"method":"elicitation/create","params":${request}}`);
      const answer = new Promise((resolve) =>
        answers.set(id, (reply) => {
          heard?.(reply);
          resolve(reply);
        }),
      );
      return { id, answer };
    },
  };
}

const methods = {
  initialize(_, { channel }) {
    if (flags.era === "2026") throw new RpcError(-32601, "This server speaks 2026-07-28 only");
    if (!flags.http || flags.sse) listeners.add(channel);
    return { protocolVersion: "2025-11-25", capabilities, serverInfo };
  },
  "server/discover"() {
    if (flags.discover === "exit") process.exit(1);
    if (flags.discover === "hang") return never();
    if (flags.discover === "empty") return {};
    if (flags.era === "2025") throw new RpcError(-32601, "Method not found");
    const _meta = { "io.modelcontextprotocol/serverInfo": serverInfo };
    return { ...cacheable, supportedVersions: ["2026-07-28"], capabilities, _meta };
  },
  "subscriptions/listen"({ notifications }, { channel, notify }, id) {
    const _meta = { "io.modelcontextprotocol/subscriptionId": id };
    notify("notifications/subscriptions/acknowledged", { notifications, _meta });
    listeners.add(channel);
    return never();
  },
  ping: () => ({}),
  "tools/list"({ cursor }) {
    const listed = Object.entries(tools).map(([name, { run, takes = {}, ...rest }]) => {
      const properties = Object.fromEntries(Object.entries(takes).map(([key, type]) => [key, { type }]));
      return { name, inputSchema: { type: "object", properties }, ...rest };
    });
    return page("tools", listed, cursor);
  },
  "tools/call"({ name, arguments: args = {} }, call) {
    if (!tools[name]) throw new RpcError(-32602, `Unknown tool ${name}`);
    return tools[name].run(args, call);
  },
  "prompts/list": () => ({
    prompts: [{ name: "greet", title: "Greet", arguments: [{ name: "who", required: true }] }],
  }),
  "prompts/get": ({ arguments: { who } }) => ({
    messages: [{ role: "user", content: { type: "text", text: `Say hello to ${who}.` } }],
  }),
  "resources/list": () => ({ resources: [{ uri: "note://first", name: "First note", mimeType: "text/plain" }] }),
  "resources/templates/list": () => ({ resourceTemplates: [{ uriTemplate: "note://{title}", name: "Any note" }] }),
  "resources/read": ({ uri }) => ({ contents: [{ uri, mimeType: "text/plain", text: `The text of ${uri}` }] }),
};

export async function receive({ id, method, params = {}, result, error }, channel) {
  if (method === undefined) return answers.get(id)?.(result ?? { error });
  if (id === undefined) return;
  try {
    const handler = methods[method] ?? taskMethods[method];
    if (!handler) throw new RpcError(-32601, "Method not found");
    const reply = await handler(params, context(id, params, channel), id);
    channel.reply(`{"jsonrpc":"2.0","id":${json(id)},"result":${typeof reply === "string" ? reply : json(reply)}}`);
  } catch (failure) {
    if (!(failure instanceof RpcError)) throw failure;
    channel.reply(
      json({ jsonrpc: "2.0", id, error: { code: failure.code, message: failure.message, data: failure.data } }),
    );
  }
}
