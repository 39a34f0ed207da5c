// The measures that are taken of both hosts. Each gives entries of target/bench.json.
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../window/harness/processes.mjs";
import { Inspector } from "./inspector.mjs";
import { Midcall } from "./midcall.mjs";
import { each, figures, median, repeat } from "./samples.mjs";
import { anonymousMiB, pssMiB } from "./usage.mjs";

const IDLE_MS = 10_000;

const hostsOf = ({ alone }) => (alone ? [Midcall] : [Midcall, Inspector]);

export async function question(tool, bench) {
  const entry = {};
  for (const Host of hostsOf(bench)) {
    const [first, ...samples] = await Host.use(bench.desktop, async (host) => {
      await host.drive();
      await host.pick(tool);
      return repeat(1 + bench.rounds, async () => {
        const times = await host.ask(tool);
        await host.cancel();
        return times;
      });
    });
    Object.assign(entry, figures(Host.key, each(samples, "painted")), {
      [`${Host.key}First`]: first.painted,
      [`${Host.key}OnScreen`]: median(each(samples, "onScreen")),
      [`${Host.key}Whole`]: median(each(samples, "whole")),
    });
  }
  return { [tool]: entry };
}

export async function launch(bench) {
  const entries = { launch: {}, idlePss: {} };
  for (const Host of hostsOf(bench)) {
    // Fills the caches of the disk and of the fonts.
    await Host.use(bench.desktop, (host) => host.launch());
    const samples = await repeat(bench.launches, () =>
      Host.use(bench.desktop, async (host) => {
        const launch = await host.launch();
        await until("the server", () => host.listed() === 1);
        await sleep(IDLE_MS);
        return { launch, idlePss: pssMiB(host.processes()), anonymous: anonymousMiB(host.processes()) };
      }),
    );
    for (const key of Object.keys(entries)) Object.assign(entries[key], figures(Host.key, each(samples, key)));
    entries.idlePss[`${Host.key}Anonymous`] = median(each(samples, "anonymous"));
  }
  return entries;
}
