// Compares three accounts of a run: what the host showed, what the person gave, and what the servers received.
import { isDeepStrictEqual } from "node:util";
import { OUTCOMES } from "./person.mjs";
import { keysOf, tokenOf } from "./servers/interview.mjs";

const show = JSON.stringify;
const taken = (question) => question.answers.filter(({ refusal }) => !refusal).map(({ answer }) => answer);
const endOf = (question) => question.outcomes[0]?.type;
const isReceived = (question) => Object.values(OUTCOMES).includes(endOf(question));

function byToken(items) {
  const groups = new Map();
  for (const item of items) groups.set(item.token, [...(groups.get(item.token) ?? []), item]);
  return (token) => groups.get(token) ?? [];
}

/** `earlier` is the attempt before this one. A doubt about it outlasts the question. */
function* problemsOf(question, earlier) {
  const [end, answers] = [endOf(question), taken(question)];
  const unanswered = earlier && endOf(earlier) === "unsure" ? ["unsure"] : ["withdrawn"];
  const possible = answers.length === 0 ? unanswered : [OUTCOMES[answers[0].action], "notSent", "unsure"];
  if (end === undefined) yield "never ended";
  else if (question.outcomes.length > 1) yield "ended more than once";
  else if (answers.length > 1) yield "took more than one answer";
  else if (!possible.includes(end)) yield "ended as nobody chose";
  if (question.answers.some(({ refusal }) => refusal && refusal !== "gone")) yield "refused a valid answer";
  if (question.shownAfterItsEnd) yield "was shown after its end";
  if (question.lostInReload && answers.length > 0) yield "was missing after the window reloaded";
  if (question.changedInReload) yield "had changed after the window reloaded";
  if (earlier && (earlier.id !== question.id || !["notSent", "unsure"].includes(endOf(earlier))))
    yield "was shown twice";
}

/** Every message is unique, so only a question that comes back may hold anything: what it was left with. */
function* auditStart({ start, ...question }, earlier) {
  const expected = { draft: earlier?.leftWith ?? [], known: [] };
  if (start && !isDeepStrictEqual(start, expected)) yield `A form started with ${show(start)}: ${show(question)}`;
}

function* auditQuestions(questions, check) {
  const latest = new Map();
  for (const question of questions) {
    yield* check(question, latest.get(question.token));
    latest.set(question.token, question);
  }
}

function* auditEnd(question, earlier) {
  for (const problem of problemsOf(question, earlier)) yield `A question ${problem}: ${show(question)}`;
}

/** Nothing may arrive that the person did not give to this very question, or that they were told was not sent. */
function* auditReceipts(receipts, shownAs) {
  const unspent = new Map();
  for (const { server, token, answer } of receipts) {
    const mayHaveArrived = (question) =>
      question.server === server && (isReceived(question) || endOf(question) === "unsure");
    if (!unspent.has(token)) unspent.set(token, shownAs(token).filter(mayHaveArrived).flatMap(taken));
    const index = unspent.get(token).findIndex((given) => isDeepStrictEqual(given, answer));
    if (index >= 0) unspent.get(token).splice(index, 1);
    else yield `${server} received ${show(answer)} for ${token}, which is ${show(shownAs(token))}.`;
  }
}

/** What the person was told had been received is in its server's ledger. */
function* auditReceived(questions, receivedFor) {
  for (const question of questions.filter(isReceived)) {
    const isThere = receivedFor(question.token).some(({ answer }) => isDeepStrictEqual(answer, taken(question)[0]));
    if (!isThere) yield `${question.server} never got what was shown as received: ${show(question)}`;
  }
}

/** A call that met no fault must get every answer to its server, and the server's result back. */
function* auditUndisturbed({ script, server, route, state }, shownAs, receivedFor) {
  const call = `Call ${script.id} on ${server.name} (${route})`;
  if (state?.type !== "done") return yield `${call} met no fault, yet is ${show(state)}.`;
  let answers;
  for (const round of script.rounds.keys()) {
    answers = {};
    for (const key of keysOf(script, round).slice(script.cancelAfterMs === undefined ? 0 : 1)) {
      const token = tokenOf(script, key);
      const shown = shownAs(token);
      answers[key] = shown.flatMap(taken).at(-1);
      if (shown.length !== 1 || !isReceived(shown[0])) yield `${token} met no fault, yet was shown as ${show(shown)}.`;
      if (receivedFor(token).length !== 1) yield `${server.name} got ${receivedFor(token).length} answers to ${token}.`;
    }
  }
  const { text } = state.result.blocks[0];
  if (state.result.isError || !isDeepStrictEqual(JSON.parse(text), answers)) {
    yield `${call} returned ${text} for ${show(answers)}.`;
  }
}

export function audit(seen, interviews, ledger) {
  const receipts = ledger.filter(({ answer }) => answer.action);
  const questions = [...seen.questions.values()];
  const [shownAs, receivedFor] = [byToken(questions), byToken(receipts)];
  // In 2025 the SDK keeps answers to itself until it has a whole round.
  const holdsBack = ({ server }) => server.startsWith("sdk-2025");
  const endings = (what, records) =>
    [...records.values()].flatMap(({ id, ends }) =>
      ends.length === 1 ? [] : `${what} ${id} ended ${ends.length} times.`,
    );
  const undisturbed = interviews.filter(({ disturbed }) => !disturbed);
  return {
    ends: [...auditQuestions(questions, auditEnd), ...endings("Call", seen.calls), ...endings("Turn", seen.turns)],
    starts: [...auditQuestions(questions, auditStart)],
    answers: [
      ...auditReceipts(receipts, shownAs),
      ...auditReceived(
        questions.filter((question) => !holdsBack(question)),
        receivedFor,
      ),
      ...undisturbed.flatMap((interview) => [...auditUndisturbed(interview, shownAs, receivedFor)]),
    ],
  };
}
