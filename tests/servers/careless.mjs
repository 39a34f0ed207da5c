// A server written by hand, with the slips that such servers make. Usage: careless.mjs ERA [--http]
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";

const modern = process.argv[2] === "2026-07-28";
const frame = (id, rest) => `{"jsonrpc":"2.0","id":${id},${rest}}\n`;
const said = (text) => `"result":${JSON.stringify({ content: [{ type: "text", text }] })}`;
const UNBOUNDED = '{"type":"object","properties":{"n":{"type":"number","maximum":Infinity,"default":7}}}';
const QUESTION = frame(0, `"method":"elicitation/create","params":{"message":"Size?","requestedSchema":${UNBOUNDED}}`);
let session = 1;
let finishCall;

const tools = {
  dots: (id) => `Working...${frame(id, said("done"))}`,
  quotes: (id) => `Would send: ${frame(id, said("quoted"))}${frame(id, said("done"))}`,
  blank_method: (id) => frame(id, `"method":"",${said("done")}`),
  not_a_number: (id) => frame(id, String.raw`"result":{"structuredContent":{"\\":[NaN,-Infinity,"\"NaN"]}}`),
  cut_error: (id) => frame(id, String.raw`"error":{"code":1,"message":"cut \ud83d"}`),
  no_id: () => frame(null, '"error":{"code":-32603,"message":"out of ink"}'),
  unbounded: () => QUESTION,
  forgetful() {
    session++;
    return QUESTION;
  },
};

function receive(line, write) {
  const { id, method, params, result } = JSON.parse(line);
  if (result) finishCall(JSON.stringify(result.content));
  else if (method === "tools/call") {
    finishCall = (text) => write(frame(id, said(text)));
    write(tools[params.name](id));
  } else if (method === "initialize" && !modern) write(frame(id, '"result":{"protocolVersion":"2025-11-25"}'));
  else if (method === "server/discover" && modern) write(frame(id, '"result":{"supportedVersions":["2026-07-28"]}'));
  else if (id !== undefined) write(frame(id, '"error":{"code":-32601,"message":"Method not found"}'));
}

async function receivePost(request, response) {
  if (request.method !== "POST") return response.writeHead(405).end();
  if (Number(request.headers["mcp-session-id"] ?? session) !== session) return response.writeHead(404).end();
  const body = await readText(request);
  const { id, method } = JSON.parse(body);
  if (id === undefined || method === undefined) response.writeHead(202).end();
  else response.writeHead(200, { "content-type": "text/event-stream", "mcp-session-id": session });
  receive(body, (text) => response[text === QUESTION ? "write" : "end"](`data: ${text}\n`));
}

if (process.argv.includes("--http")) {
  const server = createServer(receivePost);
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
  process.stdin.on("close", () => process.exit()).resume();
} else {
  process.stdout.write("Server ready");
  createInterface({ input: process.stdin }).on("line", (line) => receive(line, (text) => process.stdout.write(text)));
}
