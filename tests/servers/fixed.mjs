// A 2025 server on stdio that answers each method with a fixed result, however wrong.
//
// Run: node fixed.mjs '{"tools/list": {"tools": []}}'
// Unless it is given one, a call's result is its arguments. The tool `where` says where the process runs, and `grow`
// lists the tool `grown` from then on. It announces that when its argument `tell` is "before" or "after" the result.
import { createInterface } from "node:readline";

const given = JSON.parse(process.argv[2] ?? "{}");
const tool = (name) => ({ name, inputSchema: { type: "object" } });
const results = {
  "tools/list": { tools: [tool("where"), tool("grow")] },
  ...given,
  initialize: {
    protocolVersion: "2025-11-25",
    capabilities: { tools: {}, prompts: {}, resources: {} },
    serverInfo: { name: "fixed", version: "1" },
    ...given.initialize,
  },
};
const send = (frame) => console.log(JSON.stringify({ jsonrpc: "2.0", ...frame }));
const announce = () => send({ method: "notifications/tools/list_changed" });
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

function call({ name, arguments: args }) {
  if (name === "where") return text({ pid: process.pid, folder: process.cwd(), pwd: process.env.PWD });
  if (name === "grow") results["tools/list"].tools.push(tool("grown"));
  if (args?.tell === "before") announce();
  if (args?.tell === "after") setTimeout(announce, 500);
  return text(args);
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = results[method] ?? (method === "tools/call" ? call(params) : undefined);
  send(result ? { id, result } : { id, error: { code: -32601, message: "Method not found" } });
}
