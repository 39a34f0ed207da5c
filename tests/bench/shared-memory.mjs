// A form's painting while the memory service cannot be reached, beside the same with no service.
import { startAgentMemory } from "../servers/agent-memory.mjs";
import { Midcall } from "./midcall.mjs";
import { figures, median, repeat } from "./samples.mjs";

const TOOL = "form10";
/** The machine's speed drifts, so the two take turns. */
const TURNS = 3;

function paintings(desktop, rounds, sharedMemory) {
  return Midcall.use(desktop, async (host) => {
    host.settings = { sharedMemory };
    await host.drive({ bench: { ...host.server(), ...(sharedMemory && { shareMemory: true }) } });
    await host.pick(TOOL);
    const [, ...samples] = await repeat(1 + rounds, async () => {
      const { painted } = await host.ask(TOOL);
      await host.cancel();
      return painted;
    });
    return samples;
  });
}

export async function sharedMemory({ desktop, rounds }) {
  // It takes each connection and never answers, so anything that waited for it would show.
  const service = await startAgentMemory("agent-memory-server");
  service.hold();
  const [without, unreachable] = [[], []];
  try {
    await repeat(Math.min(TURNS, rounds), async () => {
      const count = Math.ceil(rounds / TURNS);
      without.push(...(await paintings(desktop, count)));
      unreachable.push(...(await paintings(desktop, count, { ...service.setting(), quotes: true })));
    });
  } finally {
    await service.close();
  }
  if (service.searches().length === 0) throw new Error("Midcall never tried the service.");
  return { form10Unreachable: { ...figures("midcall", unreachable), base: median(without) } };
}
