// What the gateway adds to a call: the same tool of the same server, called directly and through the running app.
import { join } from "node:path";
import { CALLS_PER_ROUND, connect, WARM_UP_CALLS } from "./client.mjs";
import { Midcall, PROGRAMS } from "./midcall.mjs";
import { each, figures, median, repeat } from "./samples.mjs";

export function gateway({ desktop, rounds }) {
  return Midcall.use(desktop, async (host) => {
    const server = host.server();
    await host.launch({ bench: { ...server, gateway: true } });
    const programs = [
      desktop.spawn(server.command, server.args),
      desktop.spawn(join(PROGRAMS, "midcall"), ["gateway"], host.env),
    ];
    try {
      const [direct, relayed] = [await connect(programs[0], "echo"), await connect(programs[1], "bench__echo")];
      const pair = async () => ({ direct: await direct(), relayed: await relayed() });
      await repeat(WARM_UP_CALLS, pair);
      const pairs = await repeat(rounds * CALLS_PER_ROUND, pair);
      const added = pairs.map((one) => one.relayed - one.direct);
      return { gateway: { ...figures("midcall", added), direct: median(each(pairs, "direct")) } };
    } finally {
      for (const program of programs) await program.stop();
    }
  });
}
