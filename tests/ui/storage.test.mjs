// The databases under a kill and a full disk. Damaged and newer files are in the host's own tests.
import { cpSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { asInput, scripted, startBridge } from "./bridge.mjs";

const CONFIG = JSON.stringify({ mcpServers: { s: { ...scripted(), protocol: "2026-07-28" } } });
const EVERYTHING = { type: "listMemory", filter: { query: "", server: null }, limit: 100_000 };

function folder() {
  const path = mkdtempSync(join(tmpdir(), "midcall-storage-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  writeFileSync(join(path, "mcp.json"), CONFIG);
  return path;
}

async function start(home, options) {
  const bridge = startBridge(home, options);
  onTestFinished(() => bridge.stop());
  await expect.poll(() => bridge.listsTools("s")).toBe(true);
  return bridge;
}

/** Has a form with these text fields asked, and gives the request that answers it and keeps the answer. */
async function ask(bridge, names, value) {
  const properties = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  const request = { message: "Tell me", requestedSchema: { type: "object", properties } };
  const call = await bridge.startTool("s", "ask", { request });
  const waiting = async () => (await bridge.snapshot()).questions[0];
  await expect.poll(waiting, { interval: 5 }).toBeDefined();
  const answer = { type: "submit", draft: names.map((_, index) => [index, asInput(value)]) };
  return { call, request: { type: "answerAndKeep", id: (await waiting()).id, answer, keep: { remember: true } } };
}

async function remember(bridge, names, value) {
  const { call, request } = await ask(bridge, names, value);
  await bridge.rpc(request);
  const state = async () => (await bridge.snapshot()).calls.find(({ id }) => id === call).state;
  await expect.poll(async () => JSON.stringify(await state()), { interval: 5 }).toContain(value);
}

const kept = async (bridge) =>
  (await bridge.rpc(EVERYTHING)).entries.filter(({ id }) => id.lasting === "forGood").map(({ text }) => text);
const troubles = async (bridge) => (await bridge.snapshot()).storage.map(({ message }) => message).join("\n");

test("a kill in mid-write keeps every saved answer, and all or none of the last one", async () => {
  const home = folder();
  const FIELDS = 800;
  let bridge = await start(home);
  await remember(bridge, ["city"], "Kyoto");
  let interrupted = 0;
  for (const round of [0, 1, 2]) {
    // The answer is larger than SQLite's cache, so its pages reach the log long before it commits.
    const value = `${round} ${"x".repeat(4000)}`;
    const names = Array.from({ length: FIELDS }, (_, index) => `round${round}_stop${index}`);
    const { request } = await ask(bridge, names, value);
    const logSize = () => statSync(join(home, "memory.db-wal")).size;
    const before = logSize();
    bridge.ask(request);
    while (logSize() < before + 200_000 * (round + 1)) await sleep(1);
    process.kill(bridge.pid, "SIGKILL");
    await bridge.exited;

    bridge = await start(home);
    const texts = await kept(bridge);
    const written = texts.filter((text) => text.startsWith(`${round} x`)).length;
    expect([0, FIELDS]).toContain(written);
    interrupted += written === 0;
    expect(texts).toContain("Kyoto");
    expect(await troubles(bridge)).toBe("");
    // Forgetting empties the log, so that its growth shows again.
    await remember(bridge, ["seat"], "Aisle");
    await bridge.rpc({ type: "forget", what: { type: "one", id: (await bridge.rpc(EVERYTHING)).entries[0].id } });
  }
  expect(interrupted).toBeGreaterThan(0);
});

test("a full disk is named, questions go on, and saved answers survive", async () => {
  const [seed, home] = [folder(), folder()];
  const first = await start(seed);
  await remember(first, ["city"], "Kyoto");
  await first.stop();

  // The profile is a small file system of the host's own, which the test sees through /proc.
  const mount = 'mount -t tmpfs -o size=2m tmpfs "$MIDCALL_HOME" && cp -r "$0"/. "$MIDCALL_HOME"';
  const fill = '{ cat /dev/zero > "$MIDCALL_HOME/filler" 2>/dev/null; exec "$@"; }';
  const bridge = await start(home, { launcher: ["unshare", "-rm", "sh", "-c", `${mount} && ${fill}`, seed] });
  const inside = `/proc/${bridge.pid}/root${home}`;

  await remember(bridge, ["seat"], "Aisle");
  await expect.poll(() => troubles(bridge)).toMatch(/history of calls/);
  expect(await troubles(bridge)).toMatch(/remembered answers in .*memory\.db: .*free space/);
  rmSync(join(inside, "filler"));
  await remember(bridge, ["meal"], "Fish");
  await expect.poll(() => troubles(bridge)).toBe("");
  expect(await kept(bridge)).toEqual(["Fish", "Kyoto"]);

  // This time the disk fills while the files are open.
  expect(() => writeFileSync(join(inside, "filler"), Buffer.alloc(4 << 20))).toThrow(/ENOSPC/);
  await remember(bridge, ["drink"], "Tea");
  expect(await troubles(bridge)).toMatch(/cannot save your remembered answers .*disk is full/);
  await ask(bridge, ["city", "drink"], "");
  expect((await bridge.snapshot()).questions[0].memory.known.map(({ text }) => text)).toEqual(["Kyoto", "Tea"]);

  const copy = join(seed, "copy");
  mkdirSync(copy);
  for (const file of ["mcp.json", "memory.db", "memory.db-wal"]) cpSync(join(inside, file), join(copy, file));
  expect(await kept(await start(copy))).toEqual(["Fish", "Kyoto"]);
});
