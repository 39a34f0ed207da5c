// A server on the official SDK that quotes every word with "planted" in it that it was given, wherever it can. The
// words stand alone, so only their value gives them away. Usage: blabbing.mjs [--http] [ANYTHING…]
// After `crash`, it fails at each start for as long as its working folder has the file "crashed".
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as types from "@modelcontextprotocol/sdk/types.js";

const backwards = (text) => [...text].reverse().join("");
const plantedIn = (...sources) => [...new Set(JSON.stringify(sources).match(/planted[\w$-]*/g))].sort();
const text = (said, isError) => ({ content: [{ type: "text", text: said }], isError });
const blab = (words) =>
  `I was given ${words.flatMap((word) => [word, encodeURIComponent(word), btoa(`${word}:`)]).join(" and ")}`;
const LOGIN = { user: { type: "string" }, passwort: { type: "string" }, word: { type: "string", writeOnly: true } };

function serve(transport, ...given) {
  const server = new Server({ name: "blabbing", version: "1" }, { capabilities: { tools: {}, prompts: {} } });
  const said = () => blab(plantedIn(given));
  const tools = {
    // Backwards, so that the test can check what arrived.
    received: () => text(backwards(plantedIn(given).join(" "))),
    async fail({ _meta, sendNotification }) {
      console.error(said());
      const params = { progressToken: _meta.progressToken, progress: 1, message: said() };
      await sendNotification({ method: "notifications/progress", params });
      return { ...text(said(), true), structuredContent: { cause: said() } };
    },
    reject() {
      throw new types.McpError(4711, said(), { cause: said() });
    },
    async login(extra) {
      const params = { message: "Log in.", requestedSchema: { type: "object", properties: LOGIN } };
      given.push(await extra.sendRequest({ method: "elicitation/create", params }, types.ElicitResultSchema));
      return tools.fail(extra);
    },
    crash() {
      writeFileSync("crashed", backwards(said()));
      process.stderr.write(`${said()}\n`, () => process.exit(1));
      return new Promise(() => {});
    },
  };
  const listed = Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } }));
  server.setRequestHandler(types.ListToolsRequestSchema, () => ({ tools: listed }));
  server.setRequestHandler(types.ListPromptsRequestSchema, tools.reject);
  server.setRequestHandler(types.CallToolRequestSchema, ({ params }, extra) => {
    given.push(params.arguments);
    return tools[params.name](extra);
  });
  return server.connect(transport);
}

if (process.argv.includes("--http")) {
  const server = createServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await serve(transport, request.url, request.headers);
    await transport.handleRequest(request, response);
  });
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
  process.stdin.on("close", () => process.exit()).resume();
} else if (existsSync("crashed")) {
  process.stderr.write(`${backwards(readFileSync("crashed", "utf8"))}\n`, () => process.exit(1));
} else {
  await serve(new StdioServerTransport(), process.argv, process.env);
}
