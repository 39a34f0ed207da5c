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
    start: { draft: [], known: [] },
    outcomes: [{ type: answer.content ? "accepted" : "declined" }],
    answers: [{ answer }],
  }));
  const state = { type: "done", result: { blocks: [{ text: JSON.stringify(answers) }] } };
  return {
    first,
    second,
    call: { id: 1, ends: [state] },
    turn: { id: "a", ends: [{ type: "idle" }] },
    interview: { script: { id: 7, rounds: [2] }, server: { name: "s" }, state },
    ledger: [first, second].map(({ token, answers: [{ answer }] }) => ({ server: "s", token, answer })),
  };
}

function problemsOf({ first, second, repeats = [], call, turn, interview, ledger }) {
  const seen = {
    questions: new Map([first, second, ...repeats].entries()),
    calls: new Map([[call.id, call]]),
    turns: new Map([[turn.id, turn]]),
  };
  return Object.values(audit(seen, [interview], ledger)).flat();
}

test("a sound record has no problem", () => expect(problemsOf(record())).toEqual([]));

/** The first answer ended as `missed`, came back, and was received when it was sent again. */
function sentTwice(missed, arrivals) {
  const resent = record();
  const { first } = resent;
  const draft = [[0, "a"]];
  return {
    ...resent,
    first: { ...first, outcomes: [{ type: missed }], leftWith: draft },
    repeats: [{ ...first, start: { draft, known: [] } }],
    interview: { disturbed: "drop" },
    ledger: [...Array(arrivals).fill(resent.ledger[0]), resent.ledger[1]],
  };
}

test.each([
  ["notSent", 1],
  ["unsure", 2],
])("an answer that was %s and sent again may arrive %i times", (missed, most) => {
  expect(problemsOf(sentTwice(missed, most))).toEqual([]);
  expect(problemsOf(sentTwice(missed, most + 1))).toHaveLength(1);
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
  ["Turn a ended 0 times", ({ turn }) => turn.ends.pop()],
  ["other received", ({ ledger }) => Object.assign(ledger[0], { server: "other" })],
  ['s received {"action":"decline"} for 7:0.0', ({ ledger }) => Object.assign(ledger[1], { token: "7:0.0" })],
  ['s received {"action":"decline"} for 7:0.1', ({ ledger }) => ledger.push(ledger[1])],
  ['s received {"action":"accept"', ({ first }) => Object.assign(first, { outcomes: [{ type: "notSent" }] })],
  ["never got what was shown as received", ({ ledger }) => ledger.pop()],
  ["had changed after the window reloaded", ({ first }) => Object.assign(first, { changedInReload: true })],
  ["A form started with", ({ first }) => first.start.draft.push([0, "a"])],
  ["A form started with", ({ first }) => first.start.known.push({ field: 0 })],
  ["s got 0 answers to 7:0.1", ({ ledger }) => ledger.pop()],
  ["met no fault, yet is", ({ interview }) => Object.assign(interview, { state: { type: "failed" } })],
])("the audit reports: %s", (problem, spoil) => {
  const spoilt = record();
  spoil(spoilt);
  expect(problemsOf(spoilt).join("\n")).toContain(problem);
});
