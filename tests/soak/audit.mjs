// Compares three accounts of a run: what the host showed, what the person gave, and what the servers received.
import { isDeepStrictEqual } from "node:util";
import { OUTCOMES } from "./person.mjs";
import { keysOf, tokenOf } from "./servers/interview.mjs";

const show = JSON.stringify;
const taken = (question) => question.answers.filter(({ refusal }) => !refusal).map(({ answer }) => answer);

function byToken(items) {
  const groups = new Map();
  for (const item of items) groups.set(item.token, [...(groups.get(item.token) ?? []), item]);
  return (token) => groups.get(token) ?? [];
}

/** The history of an answered question may be corrected once, when its answer turns out not to have been sent. */
function* endOf(question) {
  const [end, ...corrections] = question.outcomes.map(({ type }) => type);
  const answers = taken(question);
  const isCorrection = (type) => answers.length > 0 && ["undelivered", "withdrawn"].includes(type);
  if (question.token === undefined) yield "ended without being shown";
  else if (end === undefined) yield "never ended";
  else if (corrections.length > 1 || !corrections.every(isCorrection)) yield "ended more than once";
  else if (answers.length > 1) yield "took more than one answer";
  else if (end !== (answers.length === 0 ? "withdrawn" : OUTCOMES[answers[0].action])) yield "ended as nobody chose";
  if (question.answers.some(({ refusal }) => refusal && refusal !== "gone")) yield "refused a valid answer";
  if (question.shownAfterItsEnd) yield "was shown after its end";
  if (question.lostInReload && answers.length > 0) yield "was missing after the window reloaded";
}

function* auditEnds({ questions, calls }, shownAs) {
  for (const question of questions.values()) {
    for (const problem of endOf(question)) yield `A question ${problem}: ${show(question)}`;
    const earlier = shownAs(question.token).findLast(({ id }) => id < question.id);
    const wasPutBack = earlier?.outcomes.at(-1)?.type === "undelivered";
    if (earlier && !(wasPutBack && question.isRepeat)) yield `${question.token} was shown twice.`;
  }
  for (const { id, ends } of calls.values()) {
    if (ends.length !== 1) yield `Call ${id} ended ${ends.length} times.`;
  }
}

const roundOf = (token) => token.slice(0, token.lastIndexOf("."));

/** In 2026 a round is one request, so a refusal goes along again each time that the person resends another answer. */
function resentRefusals(token, sent, repeats, isModern) {
  const refusal = isModern && sent.find(({ action }) => action !== "accept");
  if (!refusal) return [];
  const inRound = repeats.map((repeat) => repeat.token).filter((other) => roundOf(other) === roundOf(token));
  const timesRepeated = (one) => inRound.filter((other) => other === one).length;
  return Array(Math.max(0, ...inRound.map(timesRepeated)) - timesRepeated(token)).fill(refusal);
}

/** Nothing may arrive that the person did not give to this very question, nor more often than they sent it. */
function* auditReceipts(receipts, shownAs, repeats, modernServers) {
  const unspent = new Map();
  for (const { server, token, answer } of receipts) {
    if (!unspent.has(token)) {
      const shown = shownAs(token).filter((question) => question.server === server && !wasHeldBack(question));
      const sent = shown.flatMap(taken);
      unspent.set(token, [...sent, ...resentRefusals(token, sent, repeats, modernServers.has(server))]);
    }
    const index = unspent.get(token).findIndex((given) => isDeepStrictEqual(given, answer));
    if (index >= 0) unspent.get(token).splice(index, 1);
    else yield `${server} received ${show(answer)} for ${token}, which is ${show(shownAs(token))}.`;
  }
}

const wasHeldBack = (question) => question.outcomes.at(-1)?.type === "withdrawn";

/** A call that met no fault must get every answer to its server, and the server's result back. */
function* auditUndisturbed({ script, server, state }, shownAs, receivedFor) {
  if (state?.type !== "done") return yield `Call ${script.id} on ${server.name} met no fault, yet is ${show(state)}.`;
  let answers;
  for (const round of script.rounds.keys()) {
    answers = {};
    for (const key of keysOf(script, round).slice(script.cancelAfterMs === undefined ? 0 : 1)) {
      const token = tokenOf(script, key);
      answers[key] = shownAs(token).flatMap(taken).at(-1);
      if (shownAs(token).length !== 1) yield `${token} met no fault, yet was shown as ${show(shownAs(token))}.`;
      if (receivedFor(token).length !== 1) yield `${server.name} got ${receivedFor(token).length} answers to ${token}.`;
    }
  }
  const { text } = state.result.blocks[0];
  if (state.result.isError || !isDeepStrictEqual(JSON.parse(text), answers)) {
    yield `Call ${script.id} on ${server.name} returned ${text} for ${show(answers)}.`;
  }
}

export function audit(seen, interviews, ledger) {
  const receipts = ledger.filter(({ answer }) => answer.action);
  const shown = [...seen.questions.values()].filter(({ token }) => token !== undefined);
  const shownAs = byToken(shown);
  const repeats = shown.filter((question) => question.isRepeat && taken(question).length > 0);
  const modernServers = new Set(interviews.flatMap(({ server }) => (server.protocol > "2026" ? [server.name] : [])));
  const receivedFor = byToken(receipts);
  const undisturbed = interviews.filter(({ disturbed }) => !disturbed);
  return {
    ends: [...auditEnds(seen, shownAs)],
    answers: [
      ...auditReceipts(receipts, shownAs, repeats, modernServers),
      ...undisturbed.flatMap((interview) => [...auditUndisturbed(interview, shownAs, receivedFor)]),
    ],
  };
}
