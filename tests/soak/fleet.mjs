// The soak's twenty servers, and their `mcp.json`.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scripted } from "../ui/bridge.mjs";
import { startRemote } from "./remote.mjs";

const [SDK, TOOLS] = ["sdk.mjs", "tools.mjs"].map((file) => fileURLToPath(new URL(`servers/${file}`, import.meta.url)));
export const HTTP_FLAGS = { http: ["--http"], json: ["--http", "--json"], sse: ["--http", "--sse"] };
const KINDS = {
  "2025-11-25": ["stdio", "http", "json", "sse", "sdk", "stdio", "http", "stdio", "http", "sdk"],
  "2026-07-28": ["stdio", "http", "json", "http", "sdk", "stdio", "http", "stdio", "json", "sdk"],
};
/** Longer than the soak's patience, so that the host's timeout cannot hide a call that hangs. */
const TIMEOUT_S = 3600;

async function startServer(protocol, kind, index, ledger) {
  const name = `${kind}-${protocol.slice(0, 4)}-${index}`;
  const env = { SOAK_NAME: name, SOAK_LEDGER: ledger };
  const server = { name, kind, protocol, env, generation: 0, listed: true };
  if (kind === "sdk") return { ...server, program: { command: process.execPath, args: [SDK] } };
  const program = scripted("--tools", TOOLS, ...(HTTP_FLAGS[kind] ?? []));
  return kind === "stdio" ? { ...server, program } : { ...server, remote: await startRemote(program, env) };
}

function entryOf({ kind, protocol, program, remote, env, generation }) {
  const address = remote
    ? { url: remote.url, type: kind === "sse" ? "sse" : "http", headers: { "X-Generation": String(generation) } }
    : { ...program, env: { ...env, GENERATION: String(generation) } };
  return { ...address, protocol, timeout: TIMEOUT_S };
}

export async function startFleet(home, count) {
  const ledger = join(home, "ledger.jsonl");
  writeFileSync(ledger, "");
  const starting = Object.entries(KINDS).flatMap(([protocol, kinds]) =>
    kinds.slice(0, count / 2).map((kind, index) => startServer(protocol, kind, index, ledger)),
  );
  const servers = await Promise.all(starting);
  const fleet = {
    servers,
    ledger,
    writeConfig() {
      const entries = servers.filter(({ listed }) => listed).map((server) => [server.name, entryOf(server)]);
      writeFileSync(join(home, "mcp.new"), JSON.stringify({ mcpServers: Object.fromEntries(entries) }));
      renameSync(join(home, "mcp.new"), join(home, "mcp.json"));
    },
    close: () => Promise.all(servers.map(({ remote }) => remote?.close())),
  };
  fleet.writeConfig();
  return fleet;
}
