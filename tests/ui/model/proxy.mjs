// Stands before an HTTP server, and spoils the next request that carries an answer.
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { text } from "node:stream/consumers";

export async function startProxy(url) {
  const proxy = { fault: undefined };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    const fault = body.includes('"action"') ? proxy.fault : undefined;
    if (fault) proxy.fault = undefined;
    if (fault === "refused") return response.writeHead(429).end();
    if (fault === "lost") return response.writeHead(502).end();
    if (fault === "cut") return response.destroy();
    const onward = forward(url, { method: request.method, headers: request.headers, agent: false }, async (reply) => {
      reply.on("error", () => response.destroy());
      if (fault === "late") return text(reply).then(() => response.writeHead(504).end());
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.pipe(response);
    });
    onward.on("error", () => response.destroy()).end(body);
    response.on("close", () => onward.destroy());
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}/mcp`, close });
}
