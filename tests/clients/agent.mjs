// An AI app inside the test's own process: the TypeScript SDK's client, with no elicitation, on `midcall gateway`.
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";

export const MIDCALL = fileURLToPath(new URL("../../target/debug/midcall", import.meta.url));

/** Takes an entry of a client's config. It stays connected until the test ends, and has no project unless given one. */
export async function connectAgent({ name = "Cursor", command = MIDCALL, args = ["gateway"], env, cwd = "/" }) {
  const client = new Client({ name, version: "1.2.3" });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, env, cwd }));
  const tools = async () => (await client.listTools()).tools.map((tool) => tool.name);
  return {
    tools,
    close: () => client.close(),
    listed: (tool) => expect.poll(tools).toContain(tool),
    /** A failure is a value, so that a call can be left unanswered when its test ends. */
    call: (tool, args = {}) => client.callTool({ name: tool, arguments: args }).catch((error) => ({ error })),
  };
}
