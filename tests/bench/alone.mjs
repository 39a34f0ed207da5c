// The measures whose targets do not depend on the peer. Each gives entries of target/bench.json.
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../window/harness/processes.mjs";
import { Midcall } from "./midcall.mjs";
import { watchKeys } from "./probes.mjs";
import { each, figures, median, repeat } from "./samples.mjs";
import { cpuPercent } from "./usage.mjs";

const KEY_GAP_MS = 150;
const SERVERS = 20;
const SLOW_HANDSHAKE_MS = 5000;
const IDLE_SECONDS = 10;

/** `count` servers with the same entry, the first of them named bench. */
export function many(count, entry) {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`bench${index || ""}`, entry]));
}

/** Types three characters and takes them back, over and over. Each of the searches has matches. */
export async function timeKeys(host, rounds) {
  const cycle = ["4", "2", "7", "BackSpace", "BackSpace", "BackSpace"];
  const keys = Array.from({ length: rounds }, (_, index) => cycle[index % cycle.length]);
  await host.page.evaluate(watchKeys);
  await host.app.xdotool("windowactivate", "--sync", host.app.window);
  await host.app.xdotool("key", "--delay", String(KEY_GAP_MS), ...keys);
  const shown = () => host.page.evaluate((count) => window.keystrokes.length === count && window.keystrokes, rounds);
  const samples = await until("each key to show", shown);
  return { ...figures("midcall", samples), midcallFirst: samples[0] };
}

async function typeInto(host, tool, rounds) {
  await host.pick(tool);
  await host.ask(tool);
  const times = await timeKeys(host, rounds);
  await host.cancel();
  return times;
}

export function keys({ desktop, rounds }) {
  return Midcall.use(desktop, async (host) => {
    await host.drive();
    return { keyForm500: await typeInto(host, "form500", rounds), keyEnum10k: await typeInto(host, "enum10k", rounds) };
  });
}

export function burst({ desktop, launches }) {
  return Midcall.use(desktop, async (host) => {
    await host.drive();
    await host.pick("ask200");
    const [first, ...samples] = await repeat(1 + launches, async () => {
      const times = await host.ask("ask200", { queued: 200 });
      await host.declineAll(["bench"]);
      return times;
    });
    const more = { midcallFirst: first.edited, midcallWhole: median(each(samples, "whole")) };
    return { burst200: { ...figures("midcall", each(samples, "edited")), ...more } };
  });
}

export async function servers({ desktop, launches }) {
  const launchTimes = await repeat(launches, () =>
    Midcall.use(desktop, (host) => host.launch(many(SERVERS, host.server(SLOW_HANDSHAKE_MS)))),
  );
  const idleCpu = await Midcall.use(desktop, async (host) => {
    await host.launch(many(SERVERS, host.server()));
    await until("each server", () => host.listed() === SERVERS);
    await sleep(5000);
    return cpuPercent(host.processes(), IDLE_SECONDS);
  });
  return { launch20: figures("midcall", launchTimes), idleCpu20: { midcall: idleCpu } };
}
