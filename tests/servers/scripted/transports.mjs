// Carries frames as text. A `channel` is the way back for one request: `write(text)` and `drop()`.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";
import { flags } from "./flags.mjs";
import { listeners, receive } from "./protocol.mjs";

const log = (line) => flags.log && appendFileSync(flags.log, `${line}\n`);
const NOISE =
  'Server ready \u2713\n\n{"level":"info","msg":"listening","id":7}\n[1,2]\n{"method":"GET","url":"/"}\n{"cut":\n';

export function serveStdio() {
  const write = (frame) => process.stdout.write(`${flags.banner ? NOISE : ""}${frame}\n`);
  if (flags.banner) process.stdout.write(Buffer.from([0xff, 0xfe, 0x0a]));
  createInterface({ input: process.stdin })
    .on("line", (line) => {
      log(line);
      receive(JSON.parse(line), { write, drop: () => process.exit(1) });
    })
    .on("close", () => flags.stubborn || process.exit());
}

export function serveHttp() {
  let failuresLeft = Number(flags["fail-answers"] ?? 0);
  const server = createServer(async (request, response) => {
    const openStream = () => {
      response.writeHead(200, { "content-type": "text/event-stream", "mcp-session-id": "one" }).flushHeaders();
      return { write: (frame) => response.write(`data: ${frame}\n\n`), drop: () => response.destroy() };
    };
    if (request.method === "GET") return listeners.add(openStream());
    if (request.method !== "POST") return response.writeHead(204).end();

    const body = await readText(request);
    const frame = JSON.parse(body);
    const carriesAnswer = frame.result?.action || frame.params?.inputResponses;
    const fails = carriesAnswer ? failuresLeft-- > 0 : frame.method === "server/discover" && flags.discover === "500";
    if (fails) return response.writeHead(500).end("out of order");
    log(body);
    if (frame.method === undefined || frame.id === undefined) {
      response.writeHead(202).end();
      return receive(frame);
    }
    await receive(frame, openStream());
    response.end();
  });
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
  process.stdin.on("close", () => process.exit()).resume();
}
