// The soak's tools for the scripted server.
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { flags } from "../../servers/scripted/flags.mjs";
import { listeners } from "../../servers/scripted/protocol.mjs";
import { die, hangUp, keysOf, nextRound, paramsOf, receipt, resultOf, status } from "./interview.mjs";

// A helper that outlives its server, so that the host has to end it.
if (!flags.http) spawn("sleep", ["3600"], { stdio: "ignore" });

/** With plain JSON replies, a 2025 server can only ask on the client's GET stream. */
async function reachable({ modern }) {
  while (flags.json && !modern && listeners.size === 0) await sleep(20);
}

async function pushRounds(script, call) {
  let answers;
  for (const round of script.rounds.keys()) {
    await reachable(call);
    const asked = keysOf(script, round).map(async (key, index) => {
      const { id, answer } = call.push(JSON.stringify(paramsOf(script, key)), (reply) => receipt(script, key, reply));
      if (index > 0 || script.cancelAfterMs === undefined) return [key, await answer];
      await sleep(script.cancelAfterMs);
      call.notify("notifications/cancelled", { requestId: id });
      return [key, undefined];
    });
    answers = Object.fromEntries(await Promise.all(asked));
  }
  return resultOf(answers);
}

export const tools = {
  interview: {
    takes: { script: "string" },
    run: ({ script }, call) =>
      call.modern ? nextRound(JSON.parse(script), call.params.inputResponses) : pushRounds(JSON.parse(script), call),
  },
  status: { run: (_, call) => reachable(call).then(status) },
  die: { run: die },
  hang_up: { run: hangUp },
  escape: {
    description: "Starts a process outside the server's group, where the host cannot end it.",
    run: () => resultOf(spawn("sleep", ["120"], { stdio: "ignore", detached: true }).pid),
  },
};
