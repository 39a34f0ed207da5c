// Carries frames as text. A `channel` is the way back for one request:
//   write(frame)   a question or a notification       reply(frame)   the result or the error
//   drop()         breaks the connection              raw(isReply)   the stream itself, at the start of a frame
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";
import { flags } from "./flags.mjs";
import { listeners, receive } from "./protocol.mjs";

const log = (line) => flags.log && appendFileSync(flags.log, `${line}\n`);
const NOISE =
  'Server ready \u2713\n\n{"level":"info","msg":"listening","id":7}\n[1,2]\n{"method":"GET","url":"/"}\n{"cut":\n';
// A session does not outlive its process.
let session = `session-${process.pid}`;

export function forgetSession() {
  session += "-next";
}

export function serveStdio() {
  const logged = (frame) => (flags["log-pretty"] ? `${JSON.stringify(JSON.parse(frame), null, 2)}\n` : "");
  const write = (frame) => process.stdout.write(`${flags.banner ? NOISE : ""}${logged(frame)}${frame}\n`);
  const channel = { write, reply: write, drop: () => process.exit(1), raw: () => process.stdout };
  if (flags.banner) process.stdout.write(Buffer.from([0xff, 0xfe, 0x0a]));
  createInterface({ input: process.stdin })
    .on("line", (line) => {
      log(line);
      if (flags["log-pretty"]) process.stdout.write(logged(line));
      receive(JSON.parse(line), channel);
    })
    .on("close", () => flags.stubborn || process.exit());
}

function eventStream(response) {
  response.writeHead(200, { "content-type": "text/event-stream", "mcp-session-id": session }).flushHeaders();
  const write = (frame) => response.write(`data: ${frame.replaceAll("\n", "\ndata: ")}\n\n`);
  const raw = () => {
    response.write("data: ");
    return response;
  };
  const channel = { write, reply: write, drop: () => response.destroy(), raw };
  response.on("close", () => listeners.delete(channel));
  return channel;
}

/** All but the reply goes on the client's latest GET stream. */
function jsonBody(response) {
  response.setHeader("content-type", "application/json").setHeader("mcp-session-id", session);
  const listener = () => [...listeners].at(-1);
  return {
    write: (frame) => listener()?.write(frame),
    reply: (frame) => response.end(frame),
    drop: () => response.destroy(),
    raw: (isReply) => (isReply ? response : listener().raw()),
  };
}

let failuresLeft = Number(flags["fail-answers"] ?? 0);
/** What happens before a POST is failed. */
export const beforeFailing = [];
/** The statuses for the next requests for a GET stream. */
export const refusals = flags["refuse-streams"]?.split(",") ?? [];

async function streamable(request, response) {
  if ((request.headers["mcp-session-id"] ?? session) !== session) return response.writeHead(404).end();
  if (request.method === "GET" && refusals.length > 0) return response.writeHead(Number(refusals.shift())).end();
  if (request.method === "GET") return listeners.add(eventStream(response));
  if (request.method !== "POST") return response.writeHead(204).end();

  const body = await readText(request);
  const frame = JSON.parse(body);
  const carriesAnswer = frame.result?.action || frame.params?.inputResponses;
  const fails = carriesAnswer ? failuresLeft-- > 0 : frame.method === "server/discover" && flags.discover === "500";
  const error = JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: -32603, message: "out of order" } });
  if (fails) await beforeFailing.shift()?.();
  if (fails)
    return response.writeHead(Number(flags["fail-with"] ?? 500)).end(flags["fail-with"] ? error : "out of order");
  log(body);
  if (frame.method === undefined || frame.id === undefined) {
    await receive(frame);
    return response.writeHead(202).end();
  }
  const isPlain = flags.json && frame.method !== "subscriptions/listen";
  await receive(frame, isPlain ? jsonBody(response) : eventStream(response));
  response.end();
}

const oldStreams = new Map();

async function oldSse(request, response) {
  if (request.method === "GET") {
    const endpoint = `/${session}/${oldStreams.size}`;
    oldStreams.set(endpoint, eventStream(response));
    return response.write(`event: endpoint\ndata: ${endpoint}\n\n`);
  }
  if (!oldStreams.has(request.url)) return response.writeHead(404).end();
  const body = await readText(request);
  log(body);
  const work = receive(JSON.parse(body), oldStreams.get(request.url));
  response.writeHead(202).end();
  await work;
}

export function serveHttp() {
  const server = createServer((request, response) =>
    (flags.sse ? oldSse : streamable)(request, response).catch((error) => {
      // A client may hang up in the middle of its request.
      if (error.code !== "ECONNRESET") throw error;
    }),
  );
  // On a busy machine the timer would close a connection whose next request has already come.
  server.keepAliveTimeout = 0;
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
  process.stdin.on("close", () => process.exit()).resume();
}
