// How time and memory grow at ten times each size. Each size gets a new app, since freed memory is not given back.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { many } from "./alone.mjs";
import { LOADS } from "./loads.mjs";
import { Midcall, PROGRAMS } from "./midcall.mjs";
import { pssMiB } from "./usage.mjs";

/** Memory is what the open question adds. Time lasts until the whole form is there. */
async function oneQuestion(host, tool) {
  await host.drive();
  await host.pick(tool);
  const before = pssMiB(host.processes());
  const { whole } = await host.ask(tool);
  return { time: whole, memory: pssMiB(host.processes()) - before };
}

/** From two servers, since one may have only 1,000 questions waiting. */
async function manyQuestions(host, tool) {
  const servers = many(2, host.server());
  const names = Object.keys(servers);
  await host.drive(servers);
  await host.connected(names.length);
  const before = pssMiB(host.processes());
  const queued = names.length * LOADS[tool].questions;
  const { whole } = await host.ask(tool, { queued, servers: names.length, run: () => host.runOn(names, tool) });
  return { time: whole, memory: pssMiB(host.processes()) - before };
}

/** They are added to a running app. The demo stands in, as 200 of Node would measure the machine. */
async function manyServers(host, count) {
  await host.drive({});
  await sleep(1000);
  const before = pssMiB(host.processes());
  const started = Date.now();
  host.configure(many(count, { command: join(PROGRAMS, "midcall"), args: ["demo"] }));
  await host.connected(count);
  return { time: Date.now() - started, memory: pssMiB(host.processes()) - before };
}

const GROWTHS = {
  Fields: [oneQuestion, "form500", "form5000"],
  Options: [oneQuestion, "enum10k", "enum100k"],
  Questions: [manyQuestions, "ask100", "ask1000"],
  Servers: [manyServers, 20, 200],
};

export async function scale({ desktop }) {
  const entries = {};
  for (const [name, [measure, size, tenfoldSize]] of Object.entries(GROWTHS)) {
    const base = await Midcall.use(desktop, (host) => measure(host, size));
    const tenfold = await Midcall.use(desktop, (host) => measure(host, tenfoldSize));
    entries[`time10x${name}`] = { midcall: tenfold.time, base: base.time };
    entries[`memory10x${name}`] = { midcall: tenfold.memory, base: base.memory };
  }
  return entries;
}
