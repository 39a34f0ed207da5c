// Answers questions as a hasty person would: late, twice at once, or wrongly at first.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { asInput } from "../ui/bridge.mjs";
import { FIELDS } from "./servers/interview.mjs";

const AWKWARD = [
  " ",
  "\n",
  "\r\n",
  "\t",
  '"',
  "\\",
  "é",
  "e\u0301",
  "🧭",
  "\u2028",
  "\u202e",
  "data: ",
  "{}",
  "\u0000",
];
export const OUTCOMES = { accept: "accepted", decline: "declined", cancel: "cancelled" };

function draftOf({ note, count, sure, deck }) {
  const inputs = [note, count, sure].map(asInput);
  return [...[...inputs, { type: "choice", picked: [FIELDS.deck.enum.indexOf(deck)] }].entries()];
}

function makeUp(random, token) {
  if (random.chance(0.2)) return { action: random.pick(["decline", "cancel"]) };
  const noise = () => Array.from({ length: random.between(0, 6) }, () => random.pick(AWKWARD)).join("");
  const content = {
    note: noise() + token + noise(),
    count: random.between(-1_000_000, 1_000_000),
    sure: random.chance(0.5),
    deck: random.pick(FIELDS.deck.enum),
  };
  return { action: "accept", content };
}

/** Adds each answer to the question's record, with whether the host took it. */
export async function respond(bridge, question, random, { inWindow } = {}) {
  const { id, attempt, token } = question;
  question.leftWith = question.start.draft;
  async function give(answer) {
    const given = answer.content ? { type: "submit", draft: draftOf(answer.content) } : { type: answer.action };
    const keeping = answer.content && random.chance(0.1) && { type: "answerAndKeep", keep: { remember: true } };
    const { error } = await bridge.ask({ type: "answer", id, attempt, answer: given, ...keeping });
    question.answers.push({ answer, refusal: error && (error.code ?? error) });
    if (!error && given.draft) question.leftWith = given.draft;
  }

  async function typeAndComeBack() {
    const input = asInput(`draft of ${token}`);
    await bridge.ask({ type: "recall", id });
    await bridge.ask({ type: "edit", form: { type: "question", id }, field: 0, input });
    question.leftWith = [[0, input], ...question.start.draft.slice(1)];
    if (!random.chance(0.05)) return;
    await bridge.ask({ type: "putOff", ids: [id] });
    const reloaded = (await bridge.snapshot()).questions.find((view) => view.id === id);
    const holds = reloaded && [reloaded.body.draft, reloaded.memory?.known ?? []];
    if (holds && !isDeepStrictEqual(holds, [question.leftWith, []])) question.changedInReload = true;
  }

  async function typeInWindow() {
    const input = asInput(`draft of ${token}`);
    if (await bridge.type(token, input.text)) question.leftWith = [[0, input], ...question.start.draft.slice(1)];
  }

  await sleep(random.chance(0.02) ? 300 : random.between(0, 30));
  if (random.chance(0.3)) await (inWindow ? typeInWindow() : typeAndComeBack());
  if (random.chance(0.05)) {
    const draft = [[1, { type: "number", text: "1.5", decimal: "." }]];
    const { error } = await bridge.ask({ type: "answer", id, attempt, answer: { type: "submit", draft } });
    if (!error) question.answers.push({ answer: { action: "invalid" } });
  }
  const answers = Array.from({ length: random.chance(0.1) ? 2 : 1 }, () => makeUp(random, token));
  question.isBeingAnswered = true;
  await Promise.all(answers.map(give));
}
