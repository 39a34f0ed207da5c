// A 2025 server on stdio that sends more than anybody wants. The tool `large` gives a text of `bytes` bytes.
//
// Run: node flooding.mjs [PAGES ITEMS BYTES], to list that many pages of that many prompts, each with that much text.
import { once } from "node:events";
import { createInterface } from "node:readline";

const [pages = 1, items = 0, description = 0] = process.argv.slice(2).map(Number);
const text = (text) => ({ content: [{ type: "text", text }] });

async function send(frame) {
  if (!process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...frame })}\n`)) await once(process.stdout, "drain");
}

const tools = {
  large: ({ bytes }) => text("x".repeat(bytes)),
};

const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {}, prompts: {} },
    serverInfo: { name: "flooding", version: "1" },
  }),
  "tools/list": () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })) }),
  "tools/call": (params) => tools[params.name](params.arguments),
  "prompts/list"(params) {
    const page = Number(params?.cursor ?? 1);
    const prompt = (_, n) => ({ name: `${page}-${n}`, description: description ? "x".repeat(description) : undefined });
    return { prompts: Array.from({ length: items }, prompt), nextCursor: page < pages ? `${page + 1}` : undefined };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined || method === undefined) return;
  const result = await methods[method]?.(params);
  await send(result ? { id, result } : { id, error: { code: -32601, message: "Method not found" } });
});
