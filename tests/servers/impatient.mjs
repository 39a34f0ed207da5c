// Stdio server on the official TypeScript SDK, 1.x. The SDK's own timeout ends the first question of `book`, once the
// file named by its one argument exists. Later questions wait for their answers.
import { mock } from "node:test";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { DEFAULT_REQUEST_TIMEOUT_MSEC } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { z } from "zod";
import { cue } from "./scripted/cue.mjs";

const properties = {
  note: { type: "string", title: "Note" },
  deck: { type: "string", title: "Deck", enum: ["lower", "upper"] },
};
const mcp = new McpServer({ name: "impatient", version: "1.0.0" });
mcp.registerTool("book", { inputSchema: { rider: z.string().optional() } }, async () => {
  const answer = await mcp.server.elicitInput({
    message: "Book the ferry",
    requestedSchema: { type: "object", properties },
  });
  return { content: [{ type: "text", text: JSON.stringify(answer) }] };
});

mock.timers.enable({ apis: ["setTimeout"] });
cue(process.argv[2]).then(() => mock.timers.tick(DEFAULT_REQUEST_TIMEOUT_MSEC));
await mcp.connect(new StdioServerTransport());
