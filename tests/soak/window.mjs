// The real app in its window, in place of `midcall-bridge`. The soak sends its requests from the page, and hears the
// events that the page gets. So it can neither subscribe again nor reload, which would also hide a leak in the page.
import { requestsOver } from "../ui/bridge.mjs";
import { App } from "../window/harness/app.mjs";
import { Desktop } from "../window/harness/desktop.mjs";
import { descendants } from "../window/harness/processes.mjs";
import { ownMemoryKiB } from "./system.mjs";
import { eventually } from "./waiting.mjs";

const SCREENS = ["Activity", "Questions", "Tools", "Chat"];
export const isWebview = ({ name }) => name.startsWith("WebKit");

/** Runs in the page. */
function listen() {
  const { callbacks, invoke } = window.__TAURI_INTERNALS__;
  let news = [];
  let wake = () => {};
  const tell = (item) => {
    news.push(item);
    wake();
  };
  // One of these is the channel of the host's events.
  for (const [id, callback] of callbacks) {
    callbacks.set(id, (data) => {
      if (data?.message) tell(data);
      return callback(data);
    });
  }

  const message = () => document.querySelector("dialog[open] #question-message");
  let reported;
  new MutationObserver(() =>
    requestAnimationFrame(() => {
      const shown = message()?.textContent ?? null;
      if (shown !== reported) tell({ shown });
      reported = shown;
    }),
  ).observe(document.body, { childList: true, subtree: true, characterData: true });

  function type({ token, text }) {
    if (message()?.textContent !== token) return false;
    const field = document.querySelector("dialog[open] :is(textarea, input[type=text])");
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
    field.dispatchEvent(new Event("input", { bubbles: true }));
    // Otherwise the next question waits for a pause in the typing.
    message().click();
    return true;
  }

  window.exchange = async (orders) => {
    for (const { id, request, typing } of JSON.parse(orders)) {
      const outcome = request ? invoke("rpc", { request }) : Promise.resolve(type(typing));
      outcome.then(
        (reply) => tell({ id, reply }),
        (error) => tell({ id, error }),
      );
    }
    // WebDriver runs one command at a time, so the next orders wait for this.
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, news.length > 0 ? 0 : 20);
    });
    const told = JSON.stringify(news);
    news = [];
    return told;
  };
}

/**
 * Runs in the page. WebKit seldom collects objects that have lived for a while, and has no call to make it. So this
 * gives it cause, with buffers that take no memory until they are written to, until such an object has gone.
 */
async function collectGarbage() {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
  async function outlive(witness, buffers) {
    for (let tries = 0; witness.deref(); tries++) {
      if (tries === 500) throw new Error("WebKit collected no garbage.");
      await pause();
      buffers.push(new ArrayBuffer(8 << 20));
      if (buffers.length > 8) buffers.shift();
      await pause();
    }
  }
  const held = [{}];
  const old = new WeakRef(held[0]);
  await outlive(new WeakRef({}), []);
  held.pop();
  await outlive(old, []);
}

/** `firstServer` is restarted, because the list of servers has come before the soak listens. */
export async function startWindow(home, program, firstServer) {
  const desktop = new Desktop();
  class Chosen extends App {
    file = program;
  }
  let app;
  try {
    await desktop.start("light");
    // With the app's own choice of renderer.
    const env = { MIDCALL_HOME: home, WEBKIT_DISABLE_DMABUF_RENDERER: undefined };
    app = await desktop.launch({ kind: Chosen, env });
    await app.page.evaluate(listen);
  } catch (error) {
    await desktop.stop();
    throw error;
  }

  const [orders, replies, batches] = [[], new Map(), new Map()];
  let [lastId, isStopping, shown, nextBatch] = [0, false];
  const order = (what) =>
    new Promise((resolve) => {
      replies.set(++lastId, resolve);
      orders.push({ id: lastId, ...what });
    });
  let fail;
  const failed = new Promise((_, reject) => {
    fail = reject;
  });

  async function exchange(onEvents) {
    while (!isStopping) {
      const news = await app.page.evaluate((text) => window.exchange(text), JSON.stringify(orders.splice(0)));
      for (const item of JSON.parse(news)) {
        if ("shown" in item) shown = item.shown;
        else if (item.message) batches.set(item.index, item.message);
        else replies.get(item.id)(item);
        replies.delete(item.id);
      }
      // A large batch takes another way to the page, and may be overtaken.
      if (batches.size > 0) nextBatch ??= Math.min(...batches.keys());
      for (; batches.has(nextBatch); batches.delete(nextBatch++)) {
        if (Array.isArray(batches.get(nextBatch))) onEvents(batches.get(nextBatch));
      }
    }
  }

  const readings = [];
  function readWebview() {
    const processes = descendants(app.program.child.pid).filter(isWebview);
    if (processes.length === 0) fail(new Error("The app has no WebKit process."));
    return processes.reduce((sum, { pid }) => sum + ownMemoryKiB(pid), 0);
  }
  const reading = setInterval(() => readings.push(readWebview()), 1000);

  const exited = new Promise((resolve) => app.program.child.on("exit", (status, signal) => resolve(status ?? signal)));
  const window = {
    ...requestsOver((request) => order({ request })),
    pid: app.program.child.pid,
    page: app.page,
    exited: Promise.race([exited, failed]),
    subscribe(onEvents) {
      exchange(onEvents).catch((error) => isStopping || fail(error));
      window.ask({ type: "restartServer", name: firstServer });
    },
    isShown: (token) => shown === token,
    /** Types into the first field. Tells whether that question was still shown. */
    type: async (token, text) => (await order({ typing: { token, text } })).reply,
    async visitScreens() {
      await eventually(() => !shown);
      for (const screen of SCREENS) await app.page.click("button", screen);
    },
    collectGarbage: () => app.page.evaluate(collectGarbage),
    /** Now, and the most since the last call. */
    webviewMemory: () => ({ webviewKiB: readWebview(), webviewPeakKiB: Math.max(0, ...readings.splice(0)) }),
    async stop() {
      isStopping = true;
      clearInterval(reading);
      await app.program.stop();
      return exited;
    },
    close: () => desktop.stop(),
  };
  return window;
}
