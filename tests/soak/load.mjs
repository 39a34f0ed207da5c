// Keeps calls running on every server, and breaks things meanwhile.
import { setTimeout as sleep } from "node:timers/promises";
import { faultsFor } from "./faults.mjs";
import { respond } from "./person.mjs";
import { randomFor } from "./random.mjs";
import { routesFor } from "./routes.mjs";
import { eventually, inTime, PATIENCE_MS } from "./waiting.mjs";
import { watch } from "./watch.mjs";

/** A window draws one dialog at a time, and the rest must not wait for so long that they count as stuck. */
const CALLS_AT_ONCE = { inWindow: 8, without: 40 };
/** The share of calls that come with each of these. */
const SHARES = { stop: 0.08, serverCancel: 0.1, windowReload: 0.02 };
/** Of the calls to Midcall's own servers. */
const CHAT_SHARE = 0.15;

/** `faultShare` of the calls come with a fault of their server. */
export function createLoad(bridge, fleet, { seed, faultShare = 0.05, inWindow }) {
  const chores = new Set();
  const stuck = [];
  const events = {};
  const interviews = [];
  const running = new Set();
  const repeats = new Map();
  const count = (event) => {
    events[event] = (events[event] ?? 0) + 1;
  };
  function meanwhile(work) {
    const chore = work.catch((error) => stuck.push(error.message)).finally(() => chores.delete(chore));
    chores.add(chore);
  }

  const seen = watch(bridge, (question) => {
    const shown = (repeats.get(question.token) ?? 0) + 1;
    repeats.set(question.token, shown);
    meanwhile(answer(question, randomFor(seed, `${question.token} ${shown}`)));
  });
  const routes = routesFor(bridge, seen, fleet.model);
  const { faultsOf, recover } = faultsFor({ bridge, seen, fleet, routes });

  async function answer(question, random) {
    if (!inWindow) return respond(bridge, question, random);
    question.leftWith = question.start.draft;
    await eventually(() => bridge.isShown(question.token) || !seen.waiting.has(question));
    question.wasDrawn = bridge.isShown(question.token);
    if (question.wasDrawn) await respond(bridge, question, random, { inWindow });
  }

  async function mend(server) {
    if (!(await recover(server)))
      throw new Error(`${server.name} is stuck: ${JSON.stringify(seen.servers.get(server.name))}`);
    server.troubled = false;
  }

  async function breakServer(server, fault, random) {
    if (server.troubled || server.isSpared) return;
    server.troubled = fault;
    // A call can end before the ping that confirms its last answer has come back.
    const unconfirmed = [...seen.questions.values()].filter(({ id }) => seen.onTheirWay.has(id));
    for (const interview of [...running, ...unconfirmed.map(({ token }) => interviews[Number.parseInt(token, 10)])]) {
      if (interview?.server === server) interview.disturbed ||= fault;
    }
    count(fault);
    await faultsOf(server)[fault](server, random);
    await mend(server);
  }

  let closeWindow = () => {};
  function reloadWindow() {
    count("window reload");
    const unanswered = [...seen.waiting];
    closeWindow();
    closeWindow = bridge.subscribe(([{ type, questions }]) => {
      if (type !== "snapshot") return;
      for (const question of unanswered) {
        question.lostInReload ||= !question.isBeingAnswered && !questions.some(({ id }) => id === question.id);
      }
    });
  }

  async function interview() {
    const random = randomFor(seed, interviews.length);
    const server = random.pick(fleet.servers);
    const rounds = Array.from({ length: random.pick([1, 1, 1, 2, 3]) }, () => random.pick([1, 1, 2, 4]));
    const script = { id: interviews.length, rounds };
    const canCancel = server.protocol === "2025-11-25" && server.kind !== "sdk";
    if (canCancel && random.chance(SHARES.serverCancel)) script.cancelAfterMs = random.between(0, 60);
    const route = server.wrapper ? "wrapper" : random.chance(CHAT_SHARE) ? "chat" : "direct";
    const record = { script, server, route, disturbed: server.troubled };
    interviews.push(record);
    running.add(record);

    const later = (share, act) => random.chance(share) && meanwhile(sleep(random.between(0, 150)).then(act));
    const starting = routes[route](server, "interview", { script: JSON.stringify(script) });
    // Only two wrapped servers meet faults.
    later(server.wrapper ? 4 * faultShare : faultShare, () => {
      const own = randomFor(seed, `fault ${script.id}`);
      return breakServer(server, own.pick(Object.keys(faultsOf(server))), own);
    });
    if (!inWindow) later(SHARES.windowReload, reloadWindow);
    later(SHARES.stop, async () => {
      const call = await starting.catch(() => undefined);
      if (!call || !running.has(record)) return;
      record.disturbed = "stop";
      count("stop");
      await call.stop();
    });
    record.state = await starting.then(
      ({ ended }) => inTime(ended),
      ({ message }) => ({ type: "not started", message }),
    );
    if (record.state === undefined) {
      const asked = [...seen.questions.values()].filter(({ token }) => token?.startsWith(`${script.id}:`));
      const questions = asked.map(({ token, outcomes }) => ({ token, outcomes }));
      stuck.push(
        `A call hangs on ${server.name}: ${JSON.stringify({ script, route, met: record.disturbed, questions })}`,
      );
    }
    running.delete(record);
    // A wrapper that has ended refuses at once, which would starve everything else.
    if (server.wrapper && server.troubled) await sleep(25);
  }

  return {
    seen,
    interviews,
    events,
    stuck,
    connect: () => Promise.all(fleet.servers.map(mend)),

    /** Returns once that many different questions have been shown in all, and everything has come to rest. */
    async runUntil(questions) {
      const caller = async () => {
        while (repeats.size < questions && stuck.length === 0) await interview();
      };
      await Promise.all(Array.from({ length: CALLS_AT_ONCE[inWindow ? "inWindow" : "without"] }, caller));
      const isAtRest = () => chores.size === 0 && seen.waiting.size === 0 && seen.onTheirWay.size === 0;
      if (!(await eventually(isAtRest, 2 * PATIENCE_MS))) stuck.push("The host did not come to rest.");
      return repeats.size;
    },
  };
}
