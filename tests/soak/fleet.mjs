// The soak's servers and model, and their `mcp.json`.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scripted } from "../ui/bridge.mjs";
import { startModel } from "./model.mjs";
import { startRemote } from "./remote.mjs";
import { wrapperFor } from "./wrapper.mjs";

const [SDK, TOOLS] = ["sdk.mjs", "tools.mjs"].map((file) => fileURLToPath(new URL(`servers/${file}`, import.meta.url)));
export const HTTP_FLAGS = { http: ["--http"], json: ["--http", "--json"], sse: ["--http", "--sse"] };
const KINDS = {
  "2025-11-25": ["stdio", "http", "json", "sse", "sdk", "stdio", "http", "stdio", "http", "sdk"],
  "2026-07-28": ["stdio", "http", "json", "http", "sdk", "stdio", "http", "stdio", "json", "sdk"],
};
const WRAPPED_KINDS = ["stdio", "sdk"];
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

/** The SDK's meet no fault, so that their wrappers run for long enough to show a leak. */
async function startWrapped(protocol, kind, ledger, midcall, home) {
  const server = { ...(await startServer(protocol, kind, "wrapped", ledger)), listed: false, isSpared: kind === "sdk" };
  return { ...server, wrapper: wrapperFor(midcall, home, server) };
}

function entryOf({ kind, protocol, program, remote, env, generation }, model) {
  const address = remote
    ? { url: remote.url, type: kind === "sse" ? "sse" : "http", headers: { "X-Generation": String(generation) } }
    : { ...program, env: { ...env, GENERATION: String(generation) } };
  const chat = { [model.name]: { tools: ["interview"], allow: ["interview"] } };
  return { ...address, protocol, timeout: TIMEOUT_S, chat };
}

/** `count` servers are Midcall's own, and a fifth as many are wrapped. */
export async function startFleet(home, count, midcall) {
  const ledger = join(home, "ledger.jsonl");
  writeFileSync(ledger, "");
  const starting = Object.entries(KINDS).flatMap(([protocol, kinds]) =>
    kinds.slice(0, count / 2).map((kind, index) => startServer(protocol, kind, index, ledger)),
  );
  const wrapped = Object.keys(KINDS).flatMap((protocol) =>
    WRAPPED_KINDS.slice(0, Math.ceil(count / 10)).map((kind) => startWrapped(protocol, kind, ledger, midcall, home)),
  );
  const [model, ...servers] = await Promise.all([startModel(), ...starting, ...wrapped]);
  const wrappers = servers.flatMap(({ wrapper }) => wrapper ?? []);
  const closeWrappers = () => Promise.all(wrappers.map((wrapper) => wrapper.close()));
  const fleet = {
    servers,
    model,
    wrappers,
    closeWrappers,
    ledger,
    writeConfig() {
      const entries = servers.filter(({ listed }) => listed).map((server) => [server.name, entryOf(server, model)]);
      const config = { mcpServers: Object.fromEntries(entries), chat: { [model.name]: model.entry } };
      writeFileSync(join(home, "mcp.new"), JSON.stringify(config));
      renameSync(join(home, "mcp.new"), join(home, "mcp.json"));
    },
    close: () => Promise.all([closeWrappers(), model.close(), ...servers.map(({ remote }) => remote?.close())]),
  };
  fleet.writeConfig();
  return fleet;
}
