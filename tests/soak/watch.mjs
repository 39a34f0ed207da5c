// Writes down what the host tells a watcher. It judges nothing: audit.mjs does.

function remembering(map, create) {
  return (id) => map.get(id) ?? map.set(id, create(id)).get(id);
}

function awaitingEnd(id) {
  const record = { id, ends: [] };
  record.ended = new Promise((resolve) => {
    record.end = resolve;
  });
  return record;
}

export function watch(bridge, onQuestion = () => {}) {
  const questions = new Map();
  const calls = new Map();
  const attempts = remembering(questions, () => ({ outcomes: [], answers: [] }));
  /** Each attempt has a record of its own. */
  const question = ({ id, attempt, server }, token) =>
    Object.assign(attempts(`${id}.${attempt}`), { id, attempt, server, token });
  const call = remembering(calls, awaitingEnd);
  const reviews = new Set();
  const turns = new Map();
  const turn = remembering(turns, awaitingEnd);
  const seen = {
    questions,
    calls,
    call,
    turns,
    turn,
    waiting: new Set(),
    onTheirWay: new Set(),
    servers: new Map(),
    starts: new Map(),
  };

  const handlers = {
    snapshot: (event) => handlers.servers(event),
    servers({ servers }) {
      seen.servers = new Map();
      for (const server of servers) handlers.server({ server });
    },
    server({ server: { name, state } }) {
      if (state.type === "connecting") seen.starts.set(name, (seen.starts.get(name) ?? 0) + 1);
      seen.servers.set(name, state);
    },
    question({ question: view }) {
      // A model's call needs one if its server's entry, which allows the tool, has just been removed. On a server that
      // met no fault, declining makes the call fail the audit.
      if (view.body.type === "review") {
        reviews.add(view.id);
        return bridge.ask({ type: "answer", id: view.id, attempt: view.attempt, answer: { type: "decline" } });
      }
      const record = question(view, view.message);
      if (record.outcomes.length > 0) record.shownAfterItsEnd = true;
      if (record.start) return;
      questions.get(`${view.id}.${view.attempt - 1}`)?.outcomes.push(view.returned);
      record.start = { draft: view.body.draft, known: view.memory?.known ?? [] };
      seen.waiting.add(record);
      onQuestion(record);
    },
    questionEnded({ ended }) {
      if (reviews.has(ended.id)) return;
      const record = question(ended, ended.summary);
      seen.waiting.delete(record);
      if (["answered", "sent"].includes(ended.outcome.type)) seen.onTheirWay.add(ended.id);
      else {
        record.outcomes.push(ended.outcome);
        seen.onTheirWay.delete(ended.id);
      }
    },
    chat({ id, change }) {
      if (change.type !== "turn" || change.turn.type !== "idle") return;
      turn(id).ends.push(change.turn);
      turn(id).end();
    },
    call({ call: { id, endedAt, state } }) {
      if (endedAt === null) return;
      call(id).ends.push(state);
      call(id).end(state);
    },
  };
  bridge.subscribe((events) => {
    for (const event of events) handlers[event.type]?.(event);
  });
  return seen;
}
