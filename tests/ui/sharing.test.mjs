// Remembered answers on two computers, through stand-ins for both APIs of Redis Agent Memory.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MEMORY_APIS, startAgentMemory } from "../servers/agent-memory.mjs";
import { shown } from "./app.steps.mjs";
import { startBridge } from "./bridge.mjs";
import { keepTrip, openComputer, shareEditAndForgetTheTrip } from "./sharing.support.mjs";

const SHARED_DEMO = { command: "midcall", args: ["demo"], shareMemory: true };

async function startService(api) {
  const service = await startAgentMemory(api, { key: "the-key" });
  onTestFinished(service.close);
  return service;
}

test.each(MEMORY_APIS)("two profiles share, edit and forget the trip's answers through %s", async (api) => {
  const service = await startService(api);
  await shareEditAndForgetTheTrip(service.setting(), () => service.own().map(({ text }) => text));
});

test("Settings lists what has not arrived, and why, until Sync now gets it through", async () => {
  const service = await startService("redis");
  service.refusesKey = true;
  const app = await openComputer(service.setting(), SHARED_DEMO);
  await keepTrip(app);
  const waiting = app.sharing.getByRole("list", { name: "Not arrived yet" });
  await shown(waiting).toContain("Where to? Kyoto");
  await shown(app.sharing).toMatch(/4 changes have not arrived yet.*refused the key/s);
  expect(await app.axeViolations()).toEqual([]);

  service.refusesKey = false;
  await app.press("Sync now");
  await shown(app.sharing.getByRole("status")).toContain("Everything has arrived.");
  expect([await waiting.count(), service.own().length]).toEqual([0, 4]);
});

test("what was kept during an outage arrives after the app was killed", async () => {
  const service = await startService("agent-memory-server");
  const home = mkdtempSync(join(tmpdir(), "midcall-sharing-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const config = { mcpServers: { demo: SHARED_DEMO }, sharedMemory: service.setting() };
  writeFileSync(join(home, "mcp.json"), JSON.stringify(config));
  service.isDown = true;
  const first = startBridge(home);
  onTestFinished(first.stop);
  await expect.poll(() => first.listsTools("demo")).toBe(true);
  await keepTrip(first);
  process.kill(first.pid, "SIGKILL");
  expect([await first.exited, service.own()]).toEqual(["SIGKILL", []]);

  service.isDown = false;
  onTestFinished(startBridge(home).stop);
  await expect.poll(service.own).toHaveLength(4);
});
