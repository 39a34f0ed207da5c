// A scripted HTTP server behind a TCP relay. The relay keeps the port through a crash, and can cut connections.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createInterface } from "node:readline";

export async function startRemote({ command, args }, env = {}) {
  const sockets = new Set();
  let child;
  let port;

  const relay = createServer({ noDelay: true }, (client) => {
    if (!port) return client.resetAndDestroy();
    const server = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [client, server],
      [server, client],
    ]) {
      sockets.add(from);
      from.on("error", () => to.destroy()).on("close", () => sockets.delete(from) && to.end());
      from.pipe(to);
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");

  const remote = {
    url: `http://127.0.0.1:${relay.address().port}/mcp`,
    async start() {
      child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "inherit"] });
      const [url] = await once(createInterface({ input: child.stdout }), "line");
      port = Number(new URL(url).port);
    },
    cutConnections() {
      for (const socket of sockets) socket.destroy();
    },
    async crash() {
      port = undefined;
      if (child.kill("SIGKILL")) await once(child, "exit");
    },
    async close() {
      relay.close();
      remote.cutConnections();
      await remote.crash();
    },
  };
  await remote.start();
  return remote;
}
