// Each rule of the audit, on a small record that breaks it.
import { expect, test } from "vitest";
import { audit } from "./audit.mjs";

/** One call whose two questions were answered, received and returned as they should be. */
function record() {
  const answers = { "0.0": { action: "accept", content: { note: "a" } }, 0.1: { action: "decline" } };
  const [first, second] = Object.entries(answers).map(([key, answer], id) => ({
    id,
    token: `7:${key}`,
    server: "s",
    outcomes: [{ type: answer.content ? "accepted" : "declined" }],
    answers: [{ answer }],
  }));
  const state = { type: "done", result: { blocks: [{ text: JSON.stringify(answers) }] } };
  return {
    first,
    second,
    call: { id: 1, ends: [state] },
    interview: { script: { id: 7, rounds: [2] }, server: { name: "s" }, state },
    ledger: [first, second].map(({ token, answers: [{ answer }] }) => ({ server: "s", token, answer })),
  };
}

function problemsOf({ first, second, repeats = [], call, interview, ledger }) {
  const seen = { questions: new Map([first, second, ...repeats].entries()), calls: new Map([[call.id, call]]) };
  return Object.values(audit(seen, [interview], ledger)).flat();
}

test("a sound record has no problem", () => expect(problemsOf(record())).toEqual([]));

/** Both questions were accepted and put back. The first was then declined, and the second sent `resends` times. */
function resentRound(protocol, resends, refusalsReceived) {
  const resent = record();
  const { first, second: refused } = resent;
  const accepted = (token, id) => ({ ...structuredClone(first), token, id, isRepeat: id > 1 });
  const putBack = (question) => ({ ...question, outcomes: [{ type: "accepted" }, { type: "undelivered" }] });
  const again = Array.from({ length: resends }, (_, index) => putBack(accepted("7:0.1", 3 + index)));
  return {
    ...resent,
    first: putBack(accepted("7:0.0", 0)),
    second: putBack(accepted("7:0.1", 1)),
    repeats: [{ ...refused, token: "7:0.0", id: 2, isRepeat: true }, ...again],
    interview: { disturbed: "drop", server: { name: "s", protocol } },
    ledger: Array(refusalsReceived).fill({ ...resent.ledger[1], token: "7:0.0" }),
  };
}

test.each([
  ["2026-07-28", 1, 1],
  ["2026-07-28", 3, 3],
  ["2025-11-25", 3, 1],
])("in %s, with %i resends of its round, a refusal may arrive %i times", (protocol, resends, most) => {
  expect(problemsOf(resentRound(protocol, resends, most))).toEqual([]);
  expect(problemsOf(resentRound(protocol, resends, most + 1))).toHaveLength(1);
});

test.each([
  ["never ended", ({ first }) => first.outcomes.pop()],
  ["ended more than once", ({ first }) => first.outcomes.push({ type: "cancelled" })],
  ["took more than one answer", ({ first }) => first.answers.push(first.answers[0])],
  ["ended as nobody chose", ({ second }) => second.answers.pop()],
  ["refused a valid answer", ({ first }) => first.answers.push({ refusal: "invalid" })],
  ["was shown after its end", ({ first }) => Object.assign(first, { shownAfterItsEnd: true })],
  ["was missing after the window reloaded", ({ first }) => Object.assign(first, { lostInReload: true })],
  ["was shown twice", ({ first, second }) => Object.assign(second, { token: first.token })],
  ["Call 1 ended 2 times", ({ call }) => call.ends.push({ type: "stopped" })],
  ["other received", ({ ledger }) => Object.assign(ledger[0], { server: "other" })],
  ['s received {"action":"decline"} for 7:0.0', ({ ledger }) => Object.assign(ledger[1], { token: "7:0.0" })],
  ['s received {"action":"decline"} for 7:0.1', ({ ledger }) => ledger.push(ledger[1])],
  ['s received {"action":"accept"', ({ first }) => first.outcomes.push({ type: "withdrawn" })],
  ["s got 0 answers to 7:0.1", ({ ledger }) => ledger.pop()],
  ["met no fault, yet is", ({ interview }) => Object.assign(interview, { state: { type: "failed" } })],
])("the audit reports: %s", (problem, spoil) => {
  const spoilt = record();
  spoil(spoilt);
  expect(problemsOf(spoilt).join("\n")).toContain(problem);
});
