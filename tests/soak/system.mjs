// What Linux says about the host and the processes that it started, and load for it.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

/** The host's children, zombies included, and all that descend from it, which inherit its `MIDCALL_HOME`. */
export function offspring(host, home) {
  return readdirSync("/proc").flatMap((entry) => {
    const pid = Number(entry);
    const stat = pid && pid !== host && read(pid, "stat").match(/\((.*)\) (\S) (\d+) (\d+)/s);
    if (!stat) return [];
    const [, name, state, parent, group] = stat;
    const isOurs = Number(parent) === host || read(pid, "environ").split("\0").includes(`MIDCALL_HOME=${home}`);
    return isOurs ? [{ pid, name, state, group: Number(group) }] : [];
  });
}

/** Takes a core until it is killed, or its parent is gone. */
export function startBusyProcess() {
  return spawn(process.execPath, ["-e", `while (process.ppid === ${process.pid});`], { stdio: "ignore" });
}

function kibibytes(pid, key) {
  return Number(read(pid, "status").match(new RegExp(`^${key}:\\s*(\\d+) kB`, "m"))[1]);
}

/** Leaves out the pages of the program's file, which would hide growth behind a larger total. */
export const ownMemoryKiB = (pid) => kibibytes(pid, "RssAnon") + kibibytes(pid, "VmSwap");
export const peakMemoryKiB = (pid) => kibibytes(pid, "VmHWM");
export const openFiles = (pid) => readdirSync(`/proc/${pid}/fd`).length;
