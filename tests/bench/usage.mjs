// What processes use, from /proc.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { descendants } from "../window/harness/processes.mjs";

/** Empty for a process that has just ended. */
function read(path) {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const isServer = (pid) => /server\.mjs\0|\0demo\0/.test(read(`${pid}/cmdline`));

/** Call before a host starts. The result lists that host's processes, without servers and drivers. */
export function followHost(home) {
  const ours = () => descendants(process.pid).map(({ pid }) => pid);
  const before = new Set(ours());
  // Chromium's crash handlers leave the tree, and name their home folder.
  const isHandler = (line) => line.includes("crashpad_handler") && line.includes(home);
  const handlers = () => readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && isHandler(read(`${pid}/cmdline`)));
  const isOther = (pid) => isServer(pid) || read(`${pid}/cmdline`).startsWith("WebKitWebDriver\0");
  return () => [...new Set([...ours(), ...handlers().map(Number)])].filter((pid) => !before.has(pid) && !isOther(pid));
}

function rolledUpMiB(pids, name) {
  const line = new RegExp(`^${name}:\\s+(\\d+)`, "m");
  return sum(pids.map((pid) => Number(read(`${pid}/smaps_rollup`).match(line)?.[1] ?? 0))) / 1024;
}

export const pssMiB = (pids) => rolledUpMiB(pids, "Pss");

/** The part of the PSS that no file backs, which the system cannot take back without swap. */
export const anonymousMiB = (pids) => rolledUpMiB(pids, "Pss_Anon");

/** The kernel counts in hundredths of a second. */
function ticks(pid) {
  const [user, system] = read(`${pid}/stat`).split(") ").at(-1).split(" ").slice(11, 13);
  return Number(user ?? 0) + Number(system ?? 0);
}

/** In percent of one core, over the next `seconds`. */
export async function cpuPercent(pids, seconds) {
  const before = sum(pids.map(ticks));
  await sleep(1000 * seconds);
  return (sum(pids.map(ticks)) - before) / seconds;
}

/** How busy all cores are over the next second, in percent. */
export async function machinePercent() {
  const counters = () => read("stat").split("\n")[0].split(/\s+/).slice(1, 9).map(Number);
  const before = counters();
  await sleep(1000);
  const spent = counters().map((count, index) => count - before[index]);
  const [idle, waiting] = spent.slice(3, 5);
  return 100 * (1 - (idle + waiting) / sum(spent));
}
