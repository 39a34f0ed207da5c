// Stdio server on the official TypeScript SDK, 2.x, in both eras.
// Its tool `feedback` asks for the panel that `midcall pack new my-pack` makes, and returns the answer as JSON text.
import { inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const question = inputRequired.elicit({
  message: "How did the import go?",
  requestedSchema: {
    type: "object",
    properties: { rating: { type: "integer", minimum: 1, maximum: 5 }, comment: { type: "string", maxLength: 12 } },
    required: ["rating"],
  },
  _meta: { handlerType: "my-pack:feedback" },
});

serveStdio(() => {
  const mcp = new McpServer({ name: "ts-panel", version: "1.0.0" });
  mcp.registerTool("feedback", {}, async ({ mcpReq: { inputResponses } }) =>
    inputResponses?.answer
      ? { content: [{ type: "text", text: JSON.stringify(inputResponses.answer) }] }
      : inputRequired({ inputRequests: { answer: question } }),
  );
  return mcp;
});
