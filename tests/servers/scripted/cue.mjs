import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Resolves once the test has made `file`. */
export async function cue(file) {
  while (!existsSync(file)) await sleep(10);
}
