// Plants a secret by every route in, has servers quote them all, and searches every route out and every file.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the syntax of mcp.json
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { connectAgent, MIDCALL } from "../clients/agent.mjs";
import { nodeServer, startBridge } from "./bridge.mjs";
import { bundle, sample } from "./install.support.mjs";
import { filesHolding, startKeyring } from "./keyring.support.mjs";
import { connect, ERAS, found, newHome } from "./wrap.support.mjs";

const { command: NODE, args: BLABBING } = nodeServer("blabbing.mjs");
const SPELLINGS = ["planted", btoa("plante")];
const quoted = (words) => words.map((word) => `'${word}'`).join(" ");
const typed = ({ fields }, values) =>
  Object.entries(values).map(([name, text]) => [
    fields.findIndex((it) => it.name.startsWith(name)),
    { type: "text", text },
  ]);
const tokens = (approvals = []) => approvals.map(({ token }) => token);

async function startRemote() {
  const child = spawn(NODE, [...BLABBING, "--http"], { stdio: ["pipe", "pipe", "ignore"] });
  onTestFinished(() => void child.kill());
  return (await once(createInterface({ input: child.stdout }), "line"))[0];
}

async function startHost() {
  const [keyring, home, outside] = [await startKeyring(), newHome(), newHome()];
  const env = { ...keyring.env, HOME: outside, MIDCALL_HOME: home, MAIL_TOKEN: "planted-exported" };
  const bridge = startBridge(home, { env: { ...env, OTHER_TOKEN: "planted-inherited" } });
  onTestFinished(bridge.stop);
  // What has left the host, by route.
  const out = { events: [], replies: [], model: [], terminal: [], exports: [] };
  bridge.subscribe((events) => out.events.push(events));
  await bridge.snapshot();
  async function rpc(request) {
    out.replies.push(await bridge.rpc(request));
    return out.replies.at(-1);
  }
  function midcall(args, input) {
    const { stdout, stderr, status } = spawnSync(MIDCALL, args, { input, env: { ...env, PATH: process.env.PATH } });
    out.terminal.push(`${stdout}${stderr}`);
    return { status, stdout: `${stdout}` };
  }
  return { bridge, rpc, midcall, out, home, outside };
}

/** Gives the secrets that each server must receive. */
async function plant({ bridge, rpc, midcall, home, outside }, origin) {
  async function save(servers) {
    const send = (approved) => rpc({ type: "saveServers", servers, replaces: null, approved });
    const approvals = await send([]);
    if (approvals.length > 0) expect(await send(tokens(approvals))).toEqual([]);
  }
  // The editor has to show what was pasted into it.
  const read = (text) => bridge.rpc({ type: "readServers", text });
  async function paste(name, text, more = {}) {
    await save([{ ...(await read(text))[0], name, ...more }]);
  }
  async function install(file, values) {
    const source = { type: "file", name: "given", base64: Buffer.from(file).toString("base64") };
    const { id } = await rpc({ type: "openInstall", source });
    const { name, form } = await rpc({ type: "chooseInstall", id, way: 0 });
    const send = (approved) => rpc({ type: "install", id, name, draft: typed(form, values), approved });
    expect(await send(tokens((await send(null)).approvals))).toEqual({ type: "saved" });
    return name;
  }

  const words = ["--api-key", "planted-flag", "postgres://ann:planted$url@db/main", '{"kennwort":"planted-json"}'];
  await paste("pasted", `DB_PASSWORD=planted-inline ${quoted([NODE, ...BLABBING, ...words])}`);
  await paste("address", `${origin}/s/plantedPath7/mcp?token=planted-query`);

  const [edited] = await read(quoted([NODE, ...BLABBING, "--word", "planted-missed", "--own=${secret:mine}"]));
  const { values } = await bridge.rpc({
    type: "previewServers",
    servers: [{ ...edited, name: "edited" }],
    replaces: null,
  });
  const switches = { [values.find(({ shown }) => shown === "planted-missed").key]: true };
  edited.address.env.push({ name: "TEAM", value: "planted-row", secret: true });
  await save([{ ...edited, name: "edited", switches, secretValues: { mine: "planted-named" } }]);

  const mcpServers = {
    imported: {
      command: NODE,
      args: [...BLABBING, 'API_KEY="planted-quoted"', "AccountName=a;AccountKey=planted-account;Suffix=b"],
      env: { CLAVE_API: "planted-variable", ASKED: "${input:asked}" },
    },
    headers: { url: `${origin}/mcp`, headers: { Authorization: "Bearer planted-header" } },
  };
  mkdirSync(join(outside, ".cursor"));
  const inputs = [{ id: "asked", type: "promptString", password: true }];
  writeFileSync(join(outside, ".cursor/mcp.json"), JSON.stringify({ inputs, mcpServers }, null, 2));
  const { id } = await rpc({ type: "readImport", source: { type: "apps" } });
  const draft = typed(await rpc({ type: "openImportInputs", id, picked: [0, 1] }), { asked: "planted-input" });
  const { approvals } = await rpc({ type: "previewImport", id, picked: [0, 1], draft });
  expect(await rpc({ type: "saveImport", id, picked: [0, 1], draft, approved: tokens(approvals) })).toEqual([]);
  await rpc({ type: "previewConnect", app: "Cursor", wishes: { folders: [], ticks: {} } });

  const terminal = { command: NODE, args: [...BLABBING, "--access-token=planted-terminal"] };
  expect(midcall(["import", "-", "--yes", "--json"], JSON.stringify({ mcpServers: { terminal } })).status).toBe(0);

  const main = { "server/main.mjs": `await import(${JSON.stringify(BLABBING[0])});` };
  const manifest = sample("manifest.json");
  manifest.server.mcp_config.args.push("--password=${user_config.tag}");
  delete manifest.server.mcp_config.env.TAG;
  const bundled = await install(bundle(manifest, main), { key: "planted-declared", tag: "planted-undeclared" });
  const remotes = [
    { type: "streamable-http", url: `${origin}/mcp`, headers: [{ name: "X-Api-Key", isRequired: true }] },
  ];
  const listing = JSON.stringify({ name: "org.example/listed", description: "Listed", version: "1.0.0", remotes });
  const listed = await install(listing, { "": "planted-listed" });

  expect(midcall(["secret", "set", "set"], "planted-set").status).toBe(0);
  const config = JSON.parse(readFileSync(join(home, "mcp.json"), "utf8"));
  config.mcpServers.written = { command: NODE, args: BLABBING, env: { A: "${secret:set}", B: "${env:MAIL_TOKEN}" } };
  for (const entry of Object.values(config.mcpServers)) entry.gateway = true;
  writeFileSync(join(home, "mcp.json"), JSON.stringify(config));

  return {
    pasted: "planted$url planted-flag planted-inline planted-json",
    address: "planted-query plantedPath7",
    edited: "planted-missed planted-named planted-row",
    imported: "planted-account planted-input planted-quoted planted-variable",
    headers: "planted-header",
    terminal: "planted-terminal",
    [bundled]: "planted-declared planted-undeclared",
    [listed]: "planted-listed",
    written: "planted-exported planted-set",
  };
}

test("a secret that came in by any route reaches its own server, and leaves by no other", async () => {
  const host = await startHost();
  const { bridge, rpc, midcall, out, home, outside } = host;
  await rpc({ type: "keepActivityValues", enabled: true });
  const planted = await plant(host, await startRemote());
  const agent = await connectAgent({ env: { MIDCALL_HOME: home }, cwd: outside });
  async function fail(tool, args) {
    const reply = await agent.call(tool, args);
    out.model.push([reply, reply.error?.message]);
    expect(JSON.stringify(out.model.at(-1)), tool).toContain("I was given ••••••••");
  }
  async function logIn(answer) {
    const { id, attempt, body } = await found(async () => (await bridge.snapshot()).questions[0]);
    const keep = { remember: true, standing: null };
    await rpc({
      type: "answerAndKeep",
      id,
      attempt,
      answer: { type: "submit", draft: typed(body.form, answer) },
      keep,
    });
  }

  for (const [server, secrets] of Object.entries(planted)) {
    await agent.listed(`${server}__received`);
    const { content } = await agent.call(`${server}__received`);
    expect([...content[0].text].reverse().join(""), server).toBe(secrets);
    await fail(`${server}__fail`, { apiKey: "planted-argument" });
    await fail(`${server}__reject`);
  }
  await Promise.all([fail("pasted__login"), logIn({ user: "ann", passwort: "planted-typed", word: "planted-hidden" })]);

  const server = { command: NODE, args: [...BLABBING, "--token", "planted-wrapped"] };
  const wrapped = await connect(home, ERAS[0], { server, env: { WIKI_TOKEN: "planted-app" } });
  await wrapped.call("fail");
  await found(async () => (await rpc({ type: "listActivity", filter: {}, limit: 1 })).calls[0].target.server === "s");

  for (const name of ["pasted", "address", "written"]) {
    for (const tool of ["fail", "reject"]) expect(midcall(["call", name, tool, "--trace"]).status).toBe(1);
  }

  out.model.push(await agent.call("pasted__crash"));
  await fail("pasted__received");
  expect(midcall(["tools", "written"]).status).toBe(0);

  const { calls } = await rpc({ type: "listActivity", filter: {}, limit: 100 });
  for (const { id } of calls) await rpc({ type: "openActivity", id });
  for (const name of Object.keys(planted)) await rpc({ type: "openServer", name });
  for (const request of [
    { type: "exportActivity", id: null, filter: {} },
    { type: "exportMemory", filter: { query: "", server: null } },
  ]) {
    writeFileSync(join(home, "chosen.json"), JSON.stringify([join(outside, request.type)]));
    out.exports.push(readFileSync(await rpc(request), "utf8"));
  }
  expect(out.exports[1]).toContain("ann");
  for (const { id } of calls) {
    writeFileSync(join(home, "chosen.json"), JSON.stringify([join(outside, "test.sh")]));
    const { reply } = await bridge.ask({ type: "saveAsTest", id });
    if (reply) out.exports.push(readFileSync(join(outside, "test.sh"), "utf8"));
  }
  expect(out.exports.length).toBeGreaterThan(calls.length / 2);
  await bridge.stop();

  for (const [route, texts] of Object.entries(out)) {
    const text = JSON.stringify(texts);
    expect(text, route).toContain("I was given ••••••••");
    const leaks = SPELLINGS.flatMap((spelling) => text.match(new RegExp(`.{0,80}${spelling}.{0,20}`, "g")) ?? []);
    expect(leaks, route).toEqual([]);
  }
  expect(readFileSync(join(home, "midcall.log"), "utf8")).toContain("pasted is not connected");
  expect(SPELLINGS.flatMap((spelling) => filesHolding(home, spelling))).toEqual([]);
}, 120_000);
