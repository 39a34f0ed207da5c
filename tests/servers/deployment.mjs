// A small MCP server over HTTP, in the test's own process, to be given the quirks that no SDK has by itself.
// Its tools are `hello` and, in 2025, `ask`, which asks on the GET stream and replies with the answer.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const tool = (name, more) => ({ name, inputSchema: { type: "object" }, ...more });
export const said = (text) => ({ content: [{ type: "text", text }] });
export const failure = (code, message, data) => ({ jsonrpc: "2.0", id: null, error: { code, message, data } });
const QUESTION = { message: "Who?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } };

/**
 * `door` sees each request first, and may answer it with `[status, body, headers]`. `alter` may change such an answer
 * of the server's own. `results` has a function for each method that is to give something else.
 */
export async function deploy({ era = 2025, door = () => {}, alter = (answer) => answer, results = {} } = {}) {
  const site = { seen: [], sessions: new Set(), streams: new Map() };
  const answers = new Map();
  let count = 0;

  function ask(session) {
    const id = `q${++count}`;
    const frame = { jsonrpc: "2.0", id, method: "elicitation/create", params: QUESTION };
    site.streams.get(session)?.write(`data: ${JSON.stringify(frame)}\n\n`);
    return new Promise((resolve) => answers.set(id, ({ content }) => resolve(said(`hello ${content.name}`))));
  }

  const greeting = { capabilities: { tools: {} }, serverInfo: { name: "deployed", version: "1" } };
  const methods = {
    ...(era === 2025
      ? { initialize: ({ protocolVersion }) => ({ protocolVersion, ...greeting }), ping: () => ({}) }
      : { "server/discover": () => ({ supportedVersions: ["2026-07-28"], ...greeting }) }),
    "tools/list": () => ({ tools: [tool("hello"), tool("ask")] }),
    "tools/call": ({ name }, { session }) => (name === "ask" ? ask(session) : said(name)),
    ...results,
  };

  async function answer(request, response) {
    const { method, frame, session } = request;
    if (era === 2025 && frame?.method !== "initialize" && !site.sessions.has(session)) return [session ? 404 : 400];
    if (method === "DELETE") return [200];
    if (method === "GET") {
      site.streams.set(session, response);
      return response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    }
    if (!frame.method) answers.get(frame.id)(frame.result);
    if (!frame.method || frame.id === undefined) return [202];
    const headers = frame.method === "initialize" && era === 2025 ? { "mcp-session-id": `s${++count}` } : {};
    site.sessions.add(headers["mcp-session-id"] ?? session);
    const result = await methods[frame.method]?.(frame.params ?? {}, request);
    return [200, { ...(result ? { jsonrpc: "2.0", result } : failure(-32601, "Not found")), id: frame.id }, headers];
  }

  const server = createServer(async (incoming, response) => {
    const [{ method, headers }, text] = [incoming, await readText(incoming).catch(() => "")];
    const frame = text.startsWith("{") ? JSON.parse(text) : undefined;
    const url = new URL(incoming.url, site.origin);
    const request = { method, headers, url, text, frame, rpc: frame?.method, session: headers["mcp-session-id"] };
    site.seen.push(request);
    let outcome = await door(request, site);
    if (!outcome) {
      const own = await answer(request, response);
      if (!own) return;
      request.wasServed = true;
      outcome = alter(own, request);
    }
    const [status, body = "", more] = outcome;
    response.writeHead(status, { "content-type": "application/json", ...more });
    response.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  site.origin = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(site, {
    url: `${site.origin}/mcp`,
    /** The requests for this method that got past the door. */
    served: (rpc) => site.seen.filter((request) => request.rpc === rpc && request.wasServed),
    breakStreams() {
      for (const stream of site.streams.values()) stream.destroy();
      site.streams.clear();
    },
  });
}
