// Midcall with no window while an AI app is connected: what it holds, and how soon that app's question can be answered.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WIDTH } from "../window/harness/desktop.mjs";
import { descendants, until } from "../window/harness/processes.mjs";
import { connect, startCall } from "./client.mjs";
import { Midcall, PROGRAMS } from "./midcall.mjs";
import { each, figures, median, repeat } from "./samples.mjs";
import { timeOf } from "./session.mjs";
import { anonymousMiB, pssMiB } from "./usage.mjs";

/** In place of the usual two minutes. */
const IDLE_SECONDS = 3;
const REST_MS = 5000;
/** The colour of a text field's border, and rows of the screen that cross the prompt's second field. */
const BORDER = Buffer.from([0x9b, 0x91, 0x8a]);
const BORDER_ROWS = Array.from({ length: 4 }, (_, step) => 270 + 24 * step);

const showsField = (desktop) => BORDER_ROWS.some((y) => desktop.pixels(WIDTH - 600, y, 600).includes(BORDER));
const hasWebview = (host) => descendants(host.app.program.child.pid).some(({ name }) => name.startsWith("WebKit"));

/** The ms from the server's write until the prompt's fields are on the screen. The AI app then gives the call up. */
async function timePrompt(host, client) {
  const giveUp = startCall(client, "bench__form10");
  const shown = await timeOf("the prompt", () => showsField(host.desktop));
  await sleep(500);
  giveUp();
  await timeOf("the prompt to go", () => !showsField(host.desktop));
  return shown - host.stamps().at(-1);
}

async function withClient(host, work) {
  const client = host.desktop.spawn(join(PROGRAMS, "midcall"), ["gateway"], host.env);
  try {
    await connect(client, "bench__echo");
    return await work(client);
  } finally {
    await client.stop();
  }
}

/** The person opens the window, and closes it again. */
async function afterClosing(host) {
  host.env.MIDCALL_IDLE_SECONDS = String(IDLE_SECONDS);
  await host.launch({ bench: { ...host.server(), gateway: true } });
  return withClient(host, async (client) => {
    const window = await host.app.xdotool("search", "--onlyvisible", "--name", "^Midcall$");
    await host.app.xdotool("windowactivate", "--sync", window, "key", "alt+F4");
    async function rest() {
      await until("the webview to go", () => !hasWebview(host));
      await sleep(REST_MS);
      // The gateway's relay is the AI app's process.
      return host.processes().filter((pid) => pid !== client.child.pid);
    }
    await rest();
    const promptCold = await timePrompt(host, client);
    const promptWarm = await timePrompt(host, client);
    // By now both windows have come and gone.
    const processes = await rest();
    return { promptCold, promptWarm, backgroundPss: pssMiB(processes), anonymous: anonymousMiB(processes) };
  });
}

/** An AI app has started Midcall, so no window has been drawn yet. */
async function firstOfSession(host) {
  host.configure({ bench: { ...host.server(), gateway: true } });
  host.app.program = host.desktop.spawn(host.app.file, ["--background"], host.env);
  await host.app.program.until("the gateway", () => existsSync(join(host.folder, "run/gateway.sock")));
  return withClient(host, async (client) => ({ promptFirst: await timePrompt(host, client) }));
}

export async function background({ desktop, launches, earlier }) {
  const samples = await repeat(launches, async () => ({
    ...(await Midcall.use(desktop, afterClosing)),
    ...(await Midcall.use(desktop, firstOfSession)),
  }));
  const entry = (key, against) => ({ ...figures("midcall", each(samples, key)), base: against?.midcall });
  return {
    backgroundPss: { ...entry("backgroundPss", earlier.idlePss), midcallAnonymous: median(each(samples, "anonymous")) },
    promptCold: entry("promptCold", earlier.launch),
    promptFirst: entry("promptFirst", earlier.launch),
    promptWarm: entry("promptWarm"),
  };
}
