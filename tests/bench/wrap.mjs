// What `midcall wrap` adds to a call, beside a bare byte relay. The app is running, and takes its copy for Activity.
import { join } from "node:path";
import { descendants } from "../window/harness/processes.mjs";
import { CALLS_PER_ROUND, connect, WARM_UP_CALLS } from "./client.mjs";
import { Midcall, PROGRAMS } from "./midcall.mjs";
import { figures, median, repeat } from "./samples.mjs";
import { isServer, pssMiB } from "./usage.mjs";

/** One `cat` in each direction, which is the least that anything in between can cost. */
const BARE_RELAY = 'cat | "$@" | cat';

export function wrap({ desktop, rounds }) {
  return Midcall.use(desktop, async (host) => {
    const { command, args } = host.server();
    await host.launch({ bench: host.server() });
    const programs = [
      desktop.spawn(command, args),
      desktop.spawn("/bin/sh", ["-c", BARE_RELAY, "sh", command, ...args]),
      desktop.spawn(join(PROGRAMS, "midcall"), ["wrap", "--", command, ...args], host.env),
    ];
    try {
      const callers = await Promise.all(programs.map((program) => connect(program, "echo")));
      const order = [...callers.keys()];
      const sample = async () => {
        // A call is slower after a pause, so each way takes its turn in each place.
        order.push(order.shift());
        const times = [];
        for (const way of order) times[way] = await callers[way]();
        const [direct, piped, wrapped] = times;
        return { pipe: piped - direct, wrap: wrapped - direct };
      };
      const wrapper = programs[2].child.pid;
      const helpers = descendants(wrapper).map(({ pid }) => pid);
      const own = [wrapper, ...helpers.filter((pid) => pid !== wrapper && !isServer(pid))];
      await repeat(WARM_UP_CALLS, sample);
      const taken = await repeat(rounds, async () => ({
        calls: await repeat(CALLS_PER_ROUND, sample),
        pss: pssMiB(own),
      }));
      const added = (key) => taken.flatMap(({ calls }) => calls.map((call) => call[key]));
      const sizes = taken.map(({ pss }) => pss);
      return {
        wrap: { ...figures("midcall", added("wrap")), base: median(added("pipe")) },
        wrapPss: figures("midcall", sizes),
        pipe: figures("midcall", added("pipe")),
      };
    } finally {
      for (const program of programs) {
        // The relay's processes end with their input.
        program.child.stdin.end();
        await program.stop();
      }
    }
  });
}
