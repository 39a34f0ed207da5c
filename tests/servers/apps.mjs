// A stdio server of both eras whose tools and questions have a page. The page is not listed, which MCP Apps allows.
//
// Run: node apps.mjs LABEL [FILE]
// FILE is read each time that the page is, and its JSON is laid over the page's contents, as in {"mimeType": "…"}.
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [label, overrides] = process.argv.slice(2);
const [UI, MIME, PAGE] = ["io.modelcontextprotocol/ui", "text/html;profile=mcp-app", "ui://lab/page.html"];
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

function page() {
  // The real SDK, whose last statement exports its names.
  const sdk = read("../node_modules/@modelcontextprotocol/ext-apps/dist/src/app-with-deps.js");
  const inlined = sdk.replace(/export\{[^}]*?(\w+) as App\b[^}]*\};\s*$/, "window.App = $1;");
  const text = `<script type="module">${inlined}</script>${read("apps/page.html").replace("LABEL", label)}`;
  const changes = overrides && existsSync(overrides) ? JSON.parse(readFileSync(overrides, "utf8")) : {};
  return { uri: PAGE, mimeType: MIME, text, ...changes };
}

const anything = { type: "object" };
const withText = (name) => ({ type: "object", properties: { [name]: { type: "string" } } });
const tools = [
  { name: "show", inputSchema: withText("city"), _meta: { ui: { resourceUri: PAGE }, "ui/resourceUri": PAGE } },
  { name: "hang", inputSchema: anything, _meta: { ui: { resourceUri: PAGE } } },
  { name: "poll", inputSchema: anything, _meta: { ui: { visibility: ["app"] } } },
  { name: `only_${label}`, inputSchema: anything },
  { name: "for_models", inputSchema: anything, _meta: { ui: { visibility: ["model"] } } },
  { name: "client", description: "Returns the client's capabilities", inputSchema: anything },
  { name: "ask", description: "Asks `request`, or else for a colour on its page", inputSchema: withText("request") },
];
const COLOUR = {
  mode: "form",
  message: "Which colour?",
  requestedSchema: {
    type: "object",
    properties: { colour: { type: "string", title: "Colour", enum: ["teal", "red"] } },
    required: ["colour"],
  },
};

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const result = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value });
const serverInfo = { name: label, version: "1" };
const capabilities = { tools: {}, resources: {}, extensions: { [UI]: { elicitation: {} } } };
const waiting = new Map();
const ran = [];
let declared;

async function call({ name, arguments: args = {}, inputResponses }, client, isModern) {
  ran.push(name);
  if (name === "client") return result({ client, ran });
  if (name === "hang") return new Promise(() => {});
  if (name !== "ask") return result({ label, name, args, folder: process.cwd() });
  if (inputResponses) return result(inputResponses.question);
  const _meta = client.extensions?.[UI]?.elicitation && { ui: { resourceUri: PAGE } };
  const params = args.request ? JSON.parse(args.request) : { ...COLOUR, _meta };
  const question = { method: "elicitation/create", params };
  if (isModern) return { resultType: "input_required", inputRequests: { question } };
  const id = `question-${ran.length}`;
  send({ id, ...question });
  return result(await new Promise((resolve) => waiting.set(id, resolve)));
}

function serve(method, params, isModern) {
  switch (method) {
    case "initialize":
      declared = params.capabilities;
      return { protocolVersion: "2025-11-25", capabilities, serverInfo };
    case "server/discover":
      return {
        supportedVersions: ["2026-07-28"],
        capabilities,
        _meta: { "io.modelcontextprotocol/serverInfo": serverInfo },
      };
    case "ping":
      return {};
    case "tools/list":
      return { tools };
    case "resources/list":
      return { resources: [{ uri: "ui://lab/note", name: "note" }] };
    case "resources/read":
      if (params.uri === "ui://lab/never") return new Promise(() => {});
      if (params.uri === PAGE) return { contents: [page()] };
      return params.uri === "ui://lab/note"
        ? { contents: [{ uri: params.uri, text: `A note of ${label}` }] }
        : undefined;
    case "tools/call":
      return call(params, isModern ? params._meta["io.modelcontextprotocol/clientCapabilities"] : declared, isModern);
    default:
      return undefined;
  }
}

const lines = createInterface({ input: process.stdin });
lines.on("line", async (line) => {
  const { id, method, params = {}, ...reply } = JSON.parse(line);
  if (!method) return waiting.get(id)?.(reply.result ?? reply.error);
  if (id === undefined) return;
  const isModern = params._meta?.["io.modelcontextprotocol/protocolVersion"] === "2026-07-28";
  const served = await serve(method, params, isModern);
  const caching = method !== "tools/call" && { ttlMs: 0, cacheScope: "private" };
  const envelope = isModern && { resultType: "complete", ...caching };
  send(served ? { id, result: { ...envelope, ...served } } : { id, error: { code: -32601, message: "Not found" } });
});
