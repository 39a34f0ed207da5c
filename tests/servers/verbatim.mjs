// A 2025 stdio server whose frames are spelled as no JSON library would. Its tool `flood` prints `lines` to stderr.
import { createInterface } from "node:readline";

const write = (text) => process.stdout.write(`${text}\n`);
const SCHEMA = `{"type":"object","properties":{"lines":{"type":"integer"}}}`;
const INITIALIZED = `{ "serverInfo": {"name":"caf\\u00e9","version":"1"}, "protocolVersion":"2025-11-25", "x": 1.50, "capabilities": {"tools":{},"logging":{}} }`;

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const reply = (members) => write(`{ "id": ${id}, ${members}, "jsonrpc": "2.0" }`);
  if (method === "initialize") reply(`"result": ${INITIALIZED}`);
  else if (method === "tools/list") reply(`"result": {"tools": [{"name":"flood","inputSchema":${SCHEMA}}]}`);
  else if (method === "logging/setLevel") reply(`"result": {}`);
  else if (method === "tools/call") {
    write(`{ "method": "ping", "params": {"n": 1e2}, "id": "p", "jsonrpc": "2.0" }`);
    write("a stray print");
    const lines = Array.from({ length: params.arguments.lines }, (_, n) => `line ${n}\n`).join("");
    process.stderr.write(`${"x".repeat(300_000)}\n${lines}the cause\n`, () =>
      reply(`"error": {"message": "No\\u0021", "code": 7, "data": [1.0], "more": true}`),
    );
  }
}
