// Writes down what the host tells a watcher. It judges nothing: audit.mjs does.

function remembering(map, create) {
  return (id) => map.get(id) ?? map.set(id, create(id)).get(id);
}

export function watch(bridge, onQuestion = () => {}) {
  const questions = new Map();
  const calls = new Map();
  const question = remembering(questions, (id) => ({ id, outcomes: [], answers: [] }));
  const call = remembering(calls, (id) => {
    const record = { id, ends: [] };
    record.ended = new Promise((resolve) => {
      record.end = resolve;
    });
    return record;
  });
  const seen = { questions, calls, call, waiting: new Set(), servers: new Map(), starts: new Map() };

  const handlers = {
    snapshot: (event) => handlers.servers(event),
    servers({ servers }) {
      for (const { name, state } of servers) {
        if (state.type === "connecting") seen.starts.set(name, (seen.starts.get(name) ?? 0) + 1);
      }
      seen.servers = new Map(servers.map(({ name, state }) => [name, state]));
    },
    question({ question: view }) {
      const record = question(view.id);
      if (record.outcomes.length > 0) record.shownAfterItsEnd = true;
      if (record.token !== undefined) return;
      Object.assign(record, { token: view.message, server: view.server, isRepeat: view.undelivered !== null });
      seen.waiting.add(record);
      onQuestion(record);
    },
    questionEnded({ ended: { id, outcome } }) {
      question(id).outcomes.push(outcome);
      seen.waiting.delete(question(id));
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
