// What the soak's servers share. A call's `script` is { id, rounds, cancelAfterMs }, where `rounds` counts the
// questions of each round. A question's message is its token, which is unique in the run. Keys and request ids repeat.
import { appendFileSync, closeSync } from "node:fs";

export const FIELDS = {
  note: { type: "string" },
  count: { type: "integer" },
  sure: { type: "boolean" },
  deck: { type: "string", enum: ["lower", "upper", "sun"] },
};
const requestedSchema = { type: "object", properties: FIELDS, required: Object.keys(FIELDS) };

export const keysOf = (script, round) => Array.from({ length: script.rounds[round] }, (_, i) => `${round}.${i}`);
export const tokenOf = (script, key) => `${script.id}:${key}`;
export const paramsOf = (script, key) => ({ message: tokenOf(script, key), requestedSchema });
export const resultOf = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
export const status = () => resultOf({ pid: process.pid });
export const die = () => process.kill(process.pid, "SIGKILL");

/** Closes stdout, and lives on. */
export function hangUp() {
  process.stdout.write = () => true;
  closeSync(1);
  return new Promise(() => {});
}

/** Written before the server acts on it, so that a crash loses no receipt. */
export function receipt(script, key, answer) {
  const line = { server: process.env.SOAK_NAME, token: tokenOf(script, key), answer };
  appendFileSync(process.env.SOAK_LEDGER, `${JSON.stringify(line)}\n`);
}

/** The next `input_required` result, or after the last round a result that repeats its answers. */
export function nextRound(script, responses = {}) {
  for (const [key, answer] of Object.entries(responses)) receipt(script, key, answer);
  const round = Number.parseInt(Object.keys(responses)[0] ?? "-1", 10) + 1;
  if (round === script.rounds.length) return resultOf(responses);
  const requests = keysOf(script, round).map((key) => [
    key,
    { method: "elicitation/create", params: paramsOf(script, key) },
  ]);
  return { resultType: "input_required", inputRequests: Object.fromEntries(requests) };
}
