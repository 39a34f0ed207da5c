// An MCP server on the official SDK, behind a real authorization server (oidc-provider). Both listen on loopback.
// Run: node protected.mjs      It prints the MCP URL, and ends when stdin closes.
// Tools: whoami, confirm (asks a form), write_note (needs the scope notes:write), never (no scope is ever enough).
// /sse is an old HTTP+SSE server, whose one tool, confirm, expires the tokens before it asks.
// Tests steer it by POSTing JSON to /control/NAME on the MCP URL's origin; the names are those of `controls` below.
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createMcpHandler, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { visit } from "./protected/browser.mjs";
import { serveOldSse } from "./protected/old_sse.mjs";
import { createAuthority } from "./protected/provider.mjs";

// oidc-provider greets on stdout, where the URL must come first.
console.info = console.warn = () => {};

async function listen() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return [server, `http://127.0.0.1:${server.address().port}`];
}

const [[mcpServer, origin], [authServer, issuer]] = [await listen(), await listen()];
/** What a test can change. `provider.mjs` reads the rest. */
const settings = { challengeHeader: true, published: true, openHandshake: false };
const seen = { bearers: [], ran: [] };
const authority = createAuthority(issuer, settings, seen);
authServer.on("request", authority.handle);

const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const handler = createMcpHandler(({ authInfo }) => {
  const mcp = new McpServer({ name: "protected", version: "1.0.0" });
  const tool = (name, run) =>
    mcp.registerTool(name, {}, async (context) => {
      seen.ran.push(name);
      return run(context);
    });
  for (const name of ["whoami", "write_note", "never"]) {
    tool(name, () => text({ user: authInfo.extra.user, scopes: authInfo.scopes.toSorted() }));
  }
  tool("confirm", ({ mcpReq }) => {
    const question = inputRequired.elicit({
      message: "Name the note.",
      requestedSchema: z.object({ title: z.string() }),
    });
    return mcpReq.inputResponses
      ? text(mcpReq.inputResponses.name)
      : inputRequired({ inputRequests: { name: question } });
  });
  return mcp;
});

async function serveMcp(request, response, resource) {
  const message = request.method === "POST" ? await json(request) : undefined;
  const bearer = request.headers.authorization?.replace("Bearer ", "");
  if (bearer) seen.bearers.push([request.url, bearer]);
  const token = bearer && !settings.refusesAll && (await authority.find(bearer, resource));
  const scopes = token ? token.scope.split(" ") : [];
  const needed = message?.params?.name === "write_note" ? "notes:write" : "notes:read";
  const isOpen = settings.openHandshake && /^(initialize|server\/discover|notifications\/)/.test(message?.method);
  if (!isOpen && (!scopes.includes(needed) || message?.params?.name === "never")) {
    const error = token ? "insufficient_scope" : "invalid_token";
    const metadata = `${origin}/.well-known/oauth-protected-resource${resource.slice(origin.length)}`;
    const challenge = `Bearer error="${error}", scope="${needed}", resource_metadata="${metadata}"`;
    return response
      .writeHead(token ? 403 : 401, settings.challengeHeader ? { "www-authenticate": challenge } : {})
      .end();
  }
  if (resource.endsWith("/sse")) return serveOldSse(request, response, message, authority.expireTokens);
  const init = { method: request.method, headers: request.headers, body: message && JSON.stringify(message) };
  const authInfo = { token: bearer, scopes, extra: { user: token?.accountId } };
  const reply = await handler.fetch(new Request(resource, init), { authInfo });
  response.writeHead(reply.status, Object.fromEntries(reply.headers)).flushHeaders();
  await pipeline(reply.body ? Readable.fromWeb(reply.body) : [], response).catch(() => {});
}

const controls = {
  set: (changes) => Object.assign(settings, changes),
  seen: () => seen,
  issuer: () => issuer,
  adopt: authority.adopt,
  /** Walks through the sign-in pages as a person would. */
  visit,
  expireTokens: authority.expireTokens,
  forgetClients: authority.forgetClients,
};

mcpServer.on("request", async (request, response) => {
  const [, control] = request.url.split("/control/");
  const [, resourcePath] = request.url.split("/.well-known/oauth-protected-resource");
  const reply = (value) => response.setHeader("content-type", "application/json").end(JSON.stringify(value ?? null));
  if (control) return reply(await controls[control](await json(request)));
  if (resourcePath && settings.published) {
    return reply({
      resource: origin + resourcePath,
      authorization_servers: [issuer],
      scopes_supported: ["notes:read"],
    });
  }
  if (request.url.includes("/.well-known/")) return response.writeHead(404).end();
  await serveMcp(request, response, origin + request.url.replace(/^\/sse.*/, "/sse"));
});

console.log(`${origin}/mcp`);
process.stdin.on("end", () => process.exit()).resume();
