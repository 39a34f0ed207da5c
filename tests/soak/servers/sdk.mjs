// The soak's server on the official TypeScript SDK, on stdio in either era.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { die, hangUp, nextRound, status } from "./interview.mjs";

serveStdio(() => {
  const mcp = new McpServer({ name: "soak", version: "1.0.0" });
  mcp.registerTool("interview", { inputSchema: z.object({ script: z.string() }) }, ({ script }, { mcpReq }) =>
    nextRound(JSON.parse(script), mcpReq.inputResponses),
  );
  mcp.registerTool("status", {}, status);
  mcp.registerTool("die", {}, die);
  mcp.registerTool("hang_up", {}, hangUp);
  return mcp;
});
