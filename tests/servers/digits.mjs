// A server that writes numbers which JavaScript cannot hold, and so handles its frames as text.
// Each tool's result repeats the last frame that reached it. Usage: digits.mjs ERA [--http]
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";

const modern = process.argv[2] === "2026-07-28";
const WEI = "1234567890123456789012";
const AMOUNTS = `[${WEI},-9223372036854775809,12345678901234567.89,1e+400]`;
const FIELDS = `{"wei":{"type":"integer","default":${WEI},"maximum":${WEI}0},"rate":{"type":"number"}}`;
const SCHEMA = `{"type":"object","properties":${FIELDS}}`;
const QUESTION = `"method":"elicitation/create","params":{"message":"How much?","requestedSchema":${SCHEMA}}`;
const tool = (name, schema = '{"type":"object"}') => `{"name":"${name}","inputSchema":${schema}}`;
const TOOLS = [tool("pay", SCHEMA), tool("ask"), tool("fail")];
const CACHE = '"resultType":"complete","ttlMs":0,"cacheScope":"private"';
const GREETING = `"capabilities":{"tools":{},"experimental":{"limits":{"most":${WEI}}}}`;
let finishCall;

function receive(line, write) {
  const { id, method, params } = JSON.parse(line);
  const reply = (body) => write(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${body}}`);
  const repeat = (frame) => {
    const content = JSON.stringify([{ type: "text", text: `Got ${frame}` }]);
    reply(`"result":{"content":${content},"structuredContent":{"amounts":${AMOUNTS}}}`);
  };
  if (id === undefined) return;
  if (method === undefined) finishCall(line);
  else if (method === "initialize" && !modern) reply(`"result":{"protocolVersion":"2025-11-25",${GREETING}}`);
  else if (method === "server/discover" && modern) reply(`"result":{"supportedVersions":["2026-07-28"],${GREETING}}`);
  else if (method === "tools/list") reply(`"result":{${CACHE},"tools":[${TOOLS}]}`);
  else if (method !== "tools/call") reply('"error":{"code":-32601,"message":"Method not found"}');
  else if (params.name === "fail") reply(`"error":{"code":7,"message":"Too much","data":${AMOUNTS}}`);
  else if (params.name === "pay" || params.inputResponses) repeat(line);
  else if (modern) {
    const state = JSON.stringify(AMOUNTS);
    reply(`"result":{"resultType":"input_required","inputRequests":{"q":{${QUESTION}}},"requestState":${state}}`);
  } else {
    finishCall = repeat;
    write(`{"jsonrpc":"2.0","id":"q",${QUESTION}}`);
  }
}

if (process.argv.includes("--http")) {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    receive(await readText(request), (frame) => response.setHeader("content-type", "application/json").end(frame));
    if (!response.writableEnded) response.writeHead(202).end();
  });
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
  process.stdin.on("close", () => process.exit()).resume();
} else {
  createInterface({ input: process.stdin }).on("line", (line) => receive(line, console.log));
}
