// Stdio server on the official TypeScript SDK, 2.x, for testing a test. Its tool asks two questions, in either era.
// EDIT stands for an author's change: "drop 0", "drop 1", "reword", "rename" or "retype".
import { inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const edit = process.env.EDIT ?? "";
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const where = z.enum(edit === "retype" ? ["staging", "live", "test"] : ["staging", "live"]);
const questions = [
  { message: "Where to?", requestedSchema: z.object({ [edit === "rename" ? "place" : "target"]: where }) },
  {
    message: `Release it?${edit === "reword" ? " This erases the data." : ""}`,
    requestedSchema: z.object({ sure: z.boolean(), password: z.string().optional() }),
  },
].filter((_, index) => edit !== `drop ${index}`);

serveStdio(() => {
  const mcp = new McpServer({ name: "release", version: "1.0.0" });
  const answers = [];
  mcp.registerTool("release", { inputSchema: z.object({ note: z.string().optional() }) }, async ({ note }, ctx) => {
    const answer = ctx.mcpReq.inputResponses?.answer;
    if (!answer) answers.length = 0;
    else if (answer.action === "accept") answers.push(answer.content);
    else throw new Error("Not released.");
    const next = questions[answers.length];
    if (next) return inputRequired({ inputRequests: { answer: inputRequired.elicit(next) } });
    return text({
      note,
      answers,
      folder: process.cwd(),
      token: process.env.RELEASE_TOKEN,
      words: process.argv.slice(2),
    });
  });
  return mcp;
});
