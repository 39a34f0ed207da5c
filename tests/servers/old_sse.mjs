// A server on the official TypeScript SDK's old HTTP+SSE transport, on loopback.
// Run: node old_sse.mjs      It prints its origin, and ends when stdin closes.
// Streams: /sse; /keyed, which needs the header X-Key: k; /elsewhere, whose endpoint is on a second port.
// Tools: ask, ask_flaky (the first POST of its answer gets a 503), hang_up. GET /strays counts the second port's visits.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";

const sessions = new Map();
let [strays, dropsAnswer] = [0, false];

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

async function openSession(path, response) {
  const mcp = new McpServer({ name: "old-sse", version: "1.0.0" });
  const requestedSchema = { type: "object", properties: { name: { type: "string" } }, required: ["name"] };
  for (const name of ["ask", "ask_flaky"]) {
    mcp.registerTool(name, {}, async () => {
      dropsAnswer = name === "ask_flaky";
      const answer = await mcp.server.elicitInput({ message: "Who is it?", requestedSchema });
      return { content: [{ type: "text", text: `Hello, ${answer.content.name}` }] };
    });
  }
  mcp.registerTool("hang_up", {}, () => new Promise(() => response.end()));
  const transport = new SSEServerTransport(`${path}/messages`, response);
  sessions.set(transport.sessionId, transport);
  await mcp.connect(transport);
}

const other = await listen((_, response) => response.end(String(++strays)));
const origin = await listen(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, other);
  if (pathname.startsWith("/keyed") && request.headers["x-key"] !== "k") return response.writeHead(403).end();
  if (request.method === "GET") {
    if (pathname === "/strays") return response.end(String(strays));
    if (pathname === "/sse" || pathname === "/keyed") return openSession(pathname, response);
    if (pathname === "/elsewhere") {
      response.writeHead(200, { "content-type": "text/event-stream" });
      return response.write(`event: endpoint\ndata: ${other}/messages\n\n`);
    }
  }
  const transport = sessions.get(searchParams.get("sessionId"));
  if (!transport) return response.writeHead(404).end();
  const message = await json(request);
  if (message.result && dropsAnswer) {
    dropsAnswer = false;
    return response.writeHead(503).end();
  }
  await transport.handlePostMessage(request, response, message);
});

console.log(origin);
process.stdin.on("end", () => process.exit()).resume();
