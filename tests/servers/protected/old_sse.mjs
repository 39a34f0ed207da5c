// The old HTTP+SSE transport, for requests that have passed the token check.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";

const sessions = new Map();

export async function serveOldSse(request, response, message, beforeAsking) {
  if (message) {
    const session = sessions.get(request.url.split("sessionId=")[1]);
    return session ? session.handlePostMessage(request, response, message) : response.writeHead(405).end();
  }
  const mcp = new McpServer({ name: "protected-old-sse", version: "1.0.0" });
  mcp.registerTool("confirm", {}, async () => {
    await beforeAsking();
    const requestedSchema = { type: "object", properties: { title: { type: "string" } } };
    const answer = await mcp.server.elicitInput({ message: "Name the note.", requestedSchema });
    return { content: [{ type: "text", text: JSON.stringify(answer) }] };
  });
  const transport = new SSEServerTransport("/sse/messages", response);
  sessions.set(transport.sessionId, transport);
  await mcp.connect(transport);
}
