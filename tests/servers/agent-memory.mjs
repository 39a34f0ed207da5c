// Stand-ins for both APIs of Redis Agent Memory, on loopback. They need no test runner: call `close` when done.
//
// "redis" is the hosted service, which a test of the shared-memory crate holds to its official SDK.
// "agent-memory-server" is the open server, with its habits: a create is only queued, filters ignore case, and a
// semantic search that finds nothing drops every filter but the user.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";

export const MEMORY_APIS = ["agent-memory-server", "redis"];

const ID = /^[a-zA-Z0-9-]{1,64}$/;
const PAGE = 100;

const wordsOf = (text) => (text.toLowerCase().match(/\p{L}{4,}/gu) ?? []).map((word) => word.replace(/s$/, ""));

/** Texts that share a word are near, as "Seat" and "prefers window seats" are to an embedding model. */
function distance(query, text) {
  const words = new Set(wordsOf(text));
  const shared = new Set(wordsOf(query).filter((word) => words.has(word))).size;
  return shared === 0 ? 0.9 : 0.4 / shared;
}

function passes(filter, values, fold = (value) => value.toLowerCase()) {
  const has = (wanted) => [values].flat().some((value) => value != null && fold(value) === fold(wanted));
  const { eq, ne, all, any = filter?.in } = filter ?? {};
  return (eq == null || has(eq)) && (ne == null || !has(ne)) && (!any || any.some(has)) && (!all || all.every(has));
}

function nearest(records, text, farthest = 2) {
  if (!text) return records.map((record) => ({ ...record, dist: 0 }));
  const measured = records.map((record) => ({ ...record, dist: distance(text, record.text) }));
  return measured.filter(({ dist }) => dist <= farthest).sort((one, other) => one.dist - other.dist);
}

function pageOf(fake, found, offset, limit) {
  const start = fake.repeatsPages ? 0 : offset;
  return found.slice(start, start + limit);
}

function openServer(fake, { method, path, query, body }) {
  const shown = ({ user, type, session, createdAt, ...rest }) => ({
    ...rest,
    user_id: user,
    memory_type: type,
    session_id: session ?? null,
    created_at: createdAt,
  });
  const [isOurs, rest] = path.match(/^\/v1\/long-term-memory(\/.*)?$/) ?? [];
  if (!isOurs) return [404, { detail: "Not Found" }];
  const isTooLong = (text) => text?.length > fake.longestEmbedded;

  if (method === "POST" && rest === "/") {
    if (!body.memories?.every(({ id, text }) => id && text)) return [422, { detail: [{ input: body }] }];
    const store = ({ id, text, user_id, namespace, topics, entities, memory_type }) =>
      fake.add({ id, text, user: user_id, namespace, topics, entities, type: memory_type });
    // One text that the embedding model refuses loses the whole batch, and nobody is told.
    if (!body.memories.some(({ text }) => isTooLong(text))) fake.queue(() => body.memories.forEach(store));
    return [200, { status: "ok" }];
  }
  if (method === "POST" && rest === "/search") {
    const { text, search_mode = "semantic", distance_threshold, limit = 10, offset = 0 } = body;
    if (limit > PAGE) return [422, { detail: [{ input: limit }] }];
    if (distance_threshold != null && search_mode !== "semantic") return [400, { detail: "Only for semantic search" }];
    if (isTooLong(text)) return [500, "Internal Server Error"];
    const users = [...fake.records.values()].filter(({ user }) => fake.ignoresUser || passes(body.user_id, user));
    const scoped = users.filter((it) => passes(body.topics, it.topics) && passes(body.namespace, it.namespace));
    let found = nearest(scoped, text, distance_threshold);
    if (found.length === 0 && search_mode === "semantic") found = nearest(users, text, distance_threshold);
    const memories = pageOf(fake, found, offset, limit).map(shown);
    return [200, { memories, total: offset + memories.length, next_offset: null }];
  }
  if (method === "DELETE" && rest === undefined) {
    const deleted = query.getAll("memory_ids").filter((id) => fake.records.delete(id));
    return [200, { status: `ok, deleted ${deleted.length} memories` }];
  }
  if (method !== "GET" || rest === undefined) return [405, { detail: "Method Not Allowed" }];
  const record = fake.records.get(rest.slice(1));
  return record ? [200, shown(record)] : [404, { detail: `Memory with ID ${rest.slice(1)} not found` }];
}

const problem = (status, type, detail) => [status, { title: type, type: `/errors/${type}`, status, detail }];

function redisService(fake, { method, path, body }) {
  const shown = ({ id, text, user, type, session, namespace, topics, createdAt }) => ({
    id,
    text,
    ownerId: user,
    memoryType: type,
    sessionId: session,
    namespaceRef: namespace && { namespaceId: "n-1", name: namespace, path: `/${namespace}` },
    topics,
    createdAt,
    updatedAt: createdAt,
  });
  const [isOurs, store, id] = path.match(/^\/v1\/stores\/([^/]+)\/long-term-memory(?:\/([^/]+))?$/) ?? [];
  if (!isOurs) return [404, "404 page not found"];
  if (store !== fake.store) return problem(404, "resource-not-found", "There is no such store.");
  const invalid = problem(400, "invalid-data", JSON.stringify(body));
  const isBatch = (list) => list?.length >= 1 && list.length <= PAGE;
  const failed = (ids, error) => (ids.length > 0 ? ids.map((id) => ({ id, error })) : undefined);

  if (method === "POST" && !id) {
    const isFit = ({ id = "", text, ownerId = "" }) => ID.test(id) && ID.test(ownerId) && text?.length <= 50_000;
    if (!isBatch(body.memories) || !body.memories.every(isFit)) return invalid;
    const taken = body.memories.filter(({ text }) => text.length <= fake.longestEmbedded);
    const store = ({ id, text, ownerId, topics, memoryType, sessionId }) =>
      fake.add({ id, text, user: ownerId, topics, type: memoryType, session: sessionId });
    fake.queue(() => taken.forEach(store));
    const refused = body.memories.filter((memory) => !taken.includes(memory)).map(({ id }) => id);
    return [201, { created: taken.map(({ id }) => id), errors: failed(refused, "It could not be embedded.") }];
  }
  if (method === "POST" && id === "search") {
    const { text, filter = {}, filterOp = "all", similarityThreshold = 0, limit = 10, pageToken } = body ?? {};
    if (limit < 1 || limit > PAGE || similarityThreshold < 0 || similarityThreshold > 1) return invalid;
    const conditions = [
      filter.ownerId && (({ user }) => fake.ignoresUser || passes(filter.ownerId, user, String)),
      filter.topics && (({ topics }) => passes(filter.topics, topics)),
    ].filter(Boolean);
    const matches = (record) => conditions[filterOp === "any" ? "some" : "every"]((holds) => holds(record));
    const found = nearest([...fake.records.values()].filter(matches), text, 2 * (1 - similarityThreshold));
    const offset = pageToken ? Number(atob(pageToken)) : 0;
    const hasMore = fake.repeatsPages || offset + limit < found.length;
    const items = pageOf(fake, found, offset, limit).map(shown);
    return [200, { items, nextPageToken: hasMore ? btoa(offset + limit) : undefined }];
  }
  if (method === "DELETE" && !id) {
    if (!isBatch(body?.memoryIds)) return invalid;
    const missing = body.memoryIds.filter((id) => !fake.records.delete(id));
    return [
      200,
      { deleted: body.memoryIds.filter((id) => !missing.includes(id)), errors: failed(missing, "Not found") },
    ];
  }
  const record = fake.records.get(id);
  if (!record) return problem(404, "resource-not-found", "There is no such memory.");
  if (method === "PATCH")
    Object.assign(record, { text: body.text ?? record.text, topics: body.topics ?? record.topics });
  return [200, shown(record)];
}

/** Every plain property of the result can be changed while it runs. Without a `key`, it asks for none. */
export async function startAgentMemory(api, { key, store = "store-1" } = {}) {
  let held = [];
  const fake = {
    key,
    store,
    /** By id, each as `add` takes it. */
    records: new Map(),
    /** Every request so far, as `{ method, path, query, headers, body }`, also while it is slow or down. */
    requests: [],
    /** Cuts each connection without a reply. After `close`, connections are refused. */
    isDown: false,
    /** Answers 401 to everything, and quotes the key, as careless services do. */
    refusesKey: false,
    /** Returns every user's records. */
    ignoresUser: false,
    /** Gives the first page for ever. */
    repeatsPages: false,
    /** Accepts a create, and never stores it. */
    losesWrites: false,
    /** How long after its reply a create can be read. */
    queuedMs: 30,
    /** In characters: what the embedding model takes. */
    longestEmbedded: Number.POSITIVE_INFINITY,
    /** Gets each request first. If it returns `[status, body, headers]`, that is the reply. */
    intercept: () => undefined,
    isSlow: false,

    /** Answers nothing until `release`. */
    hold() {
      fake.isSlow = true;
    },
    release() {
      fake.isSlow = false;
      for (const answer of held) answer();
      held = [];
    },

    /** Stores a record at once, as another agent would. Gives its id. */
    add({ id = randomUUID(), topics = [], type = "semantic", ...rest }) {
      fake.records.set(id, { id, topics, type, createdAt: new Date().toISOString(), ...rest });
      return id;
    },
    queue(write) {
      if (!fake.losesWrites) setTimeout(write, fake.queuedMs).unref();
    },
    expire: (id) => fake.records.delete(id),
    /** Replaces records by one with a new id and a model's own words, as compaction does. Gives its id. */
    merge(ids, text = "The user has answered some questions about a trip.") {
      const first = fake.records.get(ids[0]);
      ids.forEach(fake.expire);
      return fake.add({ ...first, id: undefined, text });
    },

    /** Midcall's own records. */
    own: () => [...fake.records.values()].filter(({ topics }) => topics.includes("midcall")),
    /** The text of each semantic search. */
    searches: () =>
      fake.requests.filter(({ path }) => path.endsWith("/search")).flatMap(({ body }) => body?.text ?? []),
    /** All that it was sent but the headers, as one text to look through. */
    sent: () => JSON.stringify(fake.requests.map(({ path, query, body }) => [path, String(query), body])),
    /** The value of `sharedMemory` in mcp.json. */
    setting: (user = "ana") => ({
      api,
      url: fake.url,
      user,
      key: fake.key,
      store: api === "redis" ? store : undefined,
    }),

    async close() {
      server.close().closeAllConnections();
      await closed;
    },
  };

  function replyTo(request) {
    const given = request.headers.authorization;
    if (fake.refusesKey || (fake.key && given !== `Bearer ${fake.key}`)) {
      const detail = `${given} is not valid.`;
      return api === "redis" ? problem(401, "authentication-failed", detail) : [401, { detail }];
    }
    return (api === "redis" ? redisService : openServer)(fake, request);
  }

  // The open server drops a connection after it has failed, without saying so.
  const spent = new WeakSet();
  const server = createServer(async (incoming, response) => {
    const { pathname: path, searchParams: query } = new URL(incoming.url, fake.url);
    const text = await readText(incoming).catch(() => "");
    const request = {
      method: incoming.method,
      path,
      query,
      headers: incoming.headers,
      body: text ? JSON.parse(text) : undefined,
    };
    fake.requests.push(request);
    if (fake.isSlow) await new Promise((resolve) => held.push(resolve));
    if (fake.isDown || spent.has(incoming.socket)) return void incoming.socket.destroy();
    const [status, body, headers] = fake.intercept(request) ?? replyTo(request);
    if (status === 500 && api !== "redis") spent.add(incoming.socket);
    const isText = typeof body === "string";
    response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
    response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const closed = once(server, "close");
  fake.url = `http://127.0.0.1:${server.address().port}`;
  return fake;
}
