// Stdio server on the official TypeScript SDK, 1.x, with tools to review. Each returns the arguments that reached it.
// `--defaults` adds a tool whose arguments have defaults, and `--nested` some with nested and nullable ones.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const tool = (name, properties, more) => ({ name, inputSchema: { type: "object", properties }, ...more });
const tools = [
  tool("create_issue", {
    owner: { type: "string", minLength: 1, pattern: "^[a-z]+$" },
    title: { type: "string", title: "Title", maxLength: 40 },
    body: { type: "string", title: "Body" },
    labels: { type: "array", items: { type: "string" } },
    priority: { type: "string", enum: ["low", "high"] },
    estimate: { type: "number" },
    draft: { type: "boolean" },
    api_token: { type: "string" },
  }),
  tool("delete_all", {}, { title: "Delete <b>everything</b>", annotations: { destructiveHint: true } }),
];
tools[0].inputSchema.dependentRequired = { body: ["owner"] };
if (process.argv.includes("--defaults")) {
  const branch = { type: "string", default: "main" };
  tools.push(tool("push", { branch, share: { type: "number" }, force: { type: "boolean", default: true } }));
}
if (process.argv.includes("--nested")) {
  const text = { type: "string" };
  const edit = { type: "object", properties: { oldText: text, newText: text }, required: ["oldText", "newText"] };
  const stage = { anyOf: [{ enum: ["draft", "live"] }, { type: "null" }] };
  tools.push(
    tool("edit_file", {
      path: text,
      edits: { type: "array", items: edit },
      dryRun: { type: "boolean", default: false },
    }),
    tool("replace", { old_string: text, new_string: text }),
    tool("update", { stage, headers: { type: "object", additionalProperties: text } }),
  );
}

const server = new Server({ name: "tracker", version: "1.0.0" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [{ type: "text", text: JSON.stringify(params.arguments ?? {}) }],
}));
await server.connect(new StdioServerTransport());
