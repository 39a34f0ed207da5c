// An MCP client on the official TypeScript SDKs, with no elicitation capability and the default timeout.
//
// Run: node client.mjs 2025|2026 COMMAND [ARG...]
// Each line of stdin is {"id", "tool", "arguments"}, or {"id", "list"} with a key of LISTS. Each gets a line on stdout with
// that id and "result" or "error". The command gets the SDK's few default variables and MIDCALL_HOME, as in an app.
import { createInterface } from "node:readline";

const LISTS = {
  tools: "listTools",
  prompts: "listPrompts",
  resources: "listResources",
  resourceTemplates: "listResourceTemplates",
};

const [era, command, ...args] = process.argv.slice(2);
const modern = era === "2026";
const { Client } = await import(modern ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = await import(
  modern ? "@modelcontextprotocol/client/stdio" : "@modelcontextprotocol/sdk/client/stdio.js"
);

const options = modern ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
const client = new Client({ name: `TypeScript ${era}`, version: "1.0.0" }, options);
await client.connect(new StdioClientTransport({ command, args, env: { MIDCALL_HOME: process.env.MIDCALL_HOME } }));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, list, tool, arguments: given = {} } = JSON.parse(line);
  (tool ? client.callTool({ name: tool, arguments: given }) : client[LISTS[list]]()).then(
    (result) => console.log(JSON.stringify({ id, result })),
    (error) => console.log(JSON.stringify({ id, error: error.message })),
  );
}
await client.close();
