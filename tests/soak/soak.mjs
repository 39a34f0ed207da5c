// One run of the soak. docs/stress-tests.md has the method.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, startBridge } from "../ui/bridge.mjs";
import { audit } from "./audit.mjs";
import { startFleet } from "./fleet.mjs";
import { createLoad } from "./load.mjs";
import { offspring, openFiles, ownMemoryKiB, startBusyProcess } from "./system.mjs";
import { eventually, inTime } from "./waiting.mjs";
import { isWebview, startWindow } from "./window.mjs";

const MOST_GROWTH_PERCENT = 10;
/** The host gives freed memory back a second after its last call. */
const REST_MS = 2000;

/** Each is judged by itself, so that the larger cannot hide a leak in the smaller. */
const PARTS = { memoryKiB: "Midcall's memory", webviewKiB: "The webview's memory" };

function growthOf(samples) {
  const parts = Object.keys(PARTS).filter((part) => samples[0] && part in samples[0]);
  return parts.map((part) => [part, Math.max(...samples.map((sample) => sample[part])) / samples[0][part] - 1]);
}

function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/**
 * `stages` are the numbers of questions at which the host comes to rest and is measured. The first ends the warm-up.
 * `busyCores` is how many other processes compete for the CPU.
 * `programs` is the folder of Midcall's programs. With `inWindow`, the real app takes the place of the bridge.
 * `sabotage` is for showing that the checks can fail: it wraps the `bridge`, and acts `afterWarmUp`.
 */
export async function soak({
  seed,
  stages,
  servers = 20,
  faultShare,
  busyCores = 0,
  programs = join(ROOT, "target/debug"),
  inWindow = false,
  onStage,
  sabotage = {},
}) {
  const started = Date.now();
  const home = mkdtempSync(join(tmpdir(), "midcall-soak-"));
  const fleet = await startFleet(home, servers, join(programs, "midcall"));
  const bridge = inWindow
    ? await startWindow(home, join(programs, "midcall-desktop"), fleet.servers[0].name)
    : startBridge(home, { program: join(programs, "midcall-bridge") });
  const load = createLoad(sabotage.bridge?.(bridge) ?? bridge, fleet, { seed, faultShare, inWindow });
  const processes = [];
  const samples = [];
  const rivals = Array.from({ length: busyCores }, startBusyProcess);

  async function findStrays(when, belongs) {
    const strays = () => offspring(bridge.pid, home).filter((one) => !belongs(one));
    await eventually(() => strays().length === 0, sabotage.patience ?? 15_000);
    processes.push(...strays().map((stray) => `Left ${when}: ${JSON.stringify(stray)}`));
  }

  /** They are bounded, but would go on filling for the whole run, which would look like a leak. */
  function clearServerLogs() {
    const clear = ({ name }) => bridge.rpc({ type: "author", request: { type: "clearServerLog", server: name } });
    return Promise.all(fleet.servers.map(clear));
  }

  function measure() {
    const pids = [bridge.pid, ...fleet.wrappers.map(({ pid }) => pid())];
    const memoryKiB = pids.reduce((sum, pid) => sum + ownMemoryKiB(pid), 0);
    return { memoryKiB, ...(inWindow && bridge.webviewMemory()), openFiles: openFiles(bridge.pid) };
  }

  async function runStages() {
    if (inWindow) await bridge.visitScreens();
    await load.connect();
    for (const stage of stages) {
      const questions = await load.runUntil(stage);
      const groups = fleet.servers.flatMap(({ pid, wrapper }) => [pid, wrapper?.pid()]);
      await findStrays(`after ${questions} questions`, (one) => groups.includes(one.group) || isWebview(one));
      if (inWindow) await bridge.visitScreens();
      await clearServerLogs();
      if (inWindow) await bridge.collectGarbage();
      await sleep(REST_MS);
      samples.push({ questions, ...measure() });
      onStage?.(samples.at(-1));
      if (load.stuck.length > 0) break;
      if (samples.length === 1) await sabotage.afterWarmUp?.(bridge, load.seen, fleet);
    }
  }

  try {
    const earlyEnd = await Promise.race([runStages(), bridge.exited]);
    if (earlyEnd !== undefined) load.stuck.push(`The host ended by itself, with ${earlyEnd}.`);
    await inTime(fleet.closeWrappers());
    const status = await inTime(bridge.stop());
    if (status !== 0) processes.push(`The host ended with ${status}.`);
    await findStrays("after the host", () => false);
    const ledger = readFileSync(fleet.ledger, "utf8").split("\n").filter(Boolean).map(JSON.parse);
    const { ends, starts, answers } = audit(load.seen, load.interviews, ledger);
    const growth = growthOf(samples).map(([part, share]) => [part, Number((share * 100).toFixed(1))]);
    const memory = growth
      .filter(([, percent]) => !(percent < MOST_GROWTH_PERCENT))
      .map(([part, percent]) => `${PARTS[part]} grew by ${percent}% after the warm-up.`);
    const questions = [...load.seen.questions.values()];
    return {
      problems: { ends: [...load.stuck, ...ends], starts, answers, processes, memory },
      seconds: Math.round((Date.now() - started) / 1000),
      events: load.events,
      calls: tally(load.interviews.map(({ state }) => state?.type)),
      undisturbedCalls: load.interviews.filter(({ disturbed }) => !disturbed).length,
      questions: tally(questions.map(({ outcomes }) => outcomes.at(-1)?.type)),
      questionsByRoute: tally(questions.map(({ token }) => load.interviews[Number.parseInt(token, 10)]?.route)),
      ...(inWindow && { drawn: questions.filter(({ wasDrawn }) => wasDrawn).length }),
      answersReceived: ledger.filter(({ answer }) => answer.action).length,
      growthPercent: Object.fromEntries(growth),
      samples,
    };
  } finally {
    for (const rival of rivals) rival.kill();
    if ((await inTime(bridge.stop(), 5000)) === undefined) process.kill(bridge.pid, "SIGKILL");
    await fleet.close();
    if (inWindow) await bridge.close();
    rmSync(home, { recursive: true, force: true });
  }
}
