// One run of the soak. docs/stress-tests.md has the method.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startBridge } from "../ui/bridge.mjs";
import { audit } from "./audit.mjs";
import { startFleet } from "./fleet.mjs";
import { createLoad } from "./load.mjs";
import { offspring, openFiles, ownMemoryKiB, startBusyProcess } from "./system.mjs";
import { eventually, inTime } from "./waiting.mjs";

const MOST_GROWTH = 0.1;
/** The host gives freed memory back a second after its last call. */
const REST_MS = 2000;

function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/**
 * `stages` are the numbers of questions at which the host comes to rest and is measured. The first ends the warm-up.
 * `busyCores` is how many other processes compete for the CPU.
 * `sabotage` is for showing that the checks can fail: it wraps the `bridge`, and acts `afterWarmUp`.
 */
export async function soak({ seed, stages, servers = 20, faultShare, busyCores = 0, program, onStage, sabotage = {} }) {
  const started = Date.now();
  const home = mkdtempSync(join(tmpdir(), "midcall-soak-"));
  const fleet = await startFleet(home, servers);
  const bridge = startBridge(home, { program });
  const load = createLoad(sabotage.bridge?.(bridge) ?? bridge, fleet, seed, faultShare);
  const processes = [];
  const samples = [];
  const rivals = Array.from({ length: busyCores }, startBusyProcess);

  async function findStrays(when, groups) {
    const strays = () => offspring(bridge.pid, home).filter(({ group }) => !groups.includes(group));
    await eventually(() => strays().length === 0, sabotage.patience ?? 15_000);
    processes.push(...strays().map((stray) => `Left ${when}: ${JSON.stringify(stray)}`));
  }

  async function runStages() {
    await load.connect();
    for (const stage of stages) {
      const questions = await load.runUntil(stage);
      const groups = fleet.servers.map(({ pid }) => pid);
      await findStrays(`after ${questions} questions`, groups);
      await sleep(REST_MS);
      samples.push({ questions, memoryKiB: ownMemoryKiB(bridge.pid), openFiles: openFiles(bridge.pid) });
      onStage?.(samples.at(-1));
      if (load.stuck.length > 0) break;
      if (samples.length === 1) await sabotage.afterWarmUp?.(bridge, load.seen, fleet);
    }
  }

  try {
    const earlyEnd = await Promise.race([runStages(), bridge.exited]);
    if (earlyEnd !== undefined) load.stuck.push(`The host ended by itself, with ${earlyEnd}.`);
    const status = await inTime(bridge.stop());
    if (status !== 0) processes.push(`The host ended with ${status}.`);
    await findStrays("after the host", []);
    const ledger = readFileSync(fleet.ledger, "utf8").split("\n").filter(Boolean).map(JSON.parse);
    const { ends, starts, answers } = audit(load.seen, load.interviews, ledger);
    const growth = Math.max(...samples.map(({ memoryKiB }) => memoryKiB)) / samples[0]?.memoryKiB - 1;
    const memory = growth < MOST_GROWTH ? [] : [`Memory grew by ${(growth * 100).toFixed(1)}% after the warm-up.`];
    return {
      problems: { ends: [...load.stuck, ...ends], starts, answers, processes, memory },
      seconds: Math.round((Date.now() - started) / 1000),
      events: load.events,
      calls: tally(load.interviews.map(({ state }) => state?.type)),
      undisturbedCalls: load.interviews.filter(({ disturbed }) => !disturbed).length,
      questions: tally([...load.seen.questions.values()].map(({ outcomes }) => outcomes.at(-1)?.type)),
      answersReceived: ledger.filter(({ answer }) => answer.action).length,
      growthPercent: Number((growth * 100).toFixed(1)),
      samples,
    };
  } finally {
    for (const rival of rivals) rival.kill();
    if ((await inTime(bridge.stop(), 5000)) === undefined) process.kill(bridge.pid, "SIGKILL");
    await fleet.close();
    rmSync(home, { recursive: true, force: true });
  }
}
