// A window that stays out of sight is given up, and nothing that was typed in it goes with it. WebDriver's session ends
// with the first window, so what follows goes by keys, and by what the model and the server receive.
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { startModel } from "../ui/chat.support.mjs";
import { PROGRAM, ROOT } from "./harness/app.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { until } from "./harness/processes.mjs";
import { SHORTCUT, windowsOf } from "./harness/prompt.mjs";
import { scripted, startTool } from "./harness/servers.mjs";
import { expectFocus } from "./harness/steps.mjs";

const LATE = join(ROOT, "tests/servers/scripted/late.mjs");
const properties = { name: { type: "string", default: "Ida" } };
const request = JSON.stringify({ message: "Wer reist mit?", requestedSchema: { type: "object", properties } });

async function startIdle(settings) {
  const desktop = await startDesktop();
  desktop.write(
    "profile/mcp.json",
    JSON.stringify({ mcpServers: { lab: { ...scripted("--tools", LATE), gateway: true } }, ...settings }),
  );
  const app = await desktop.launch({ env: { MIDCALL_IDLE_SECONDS: "1" } });
  const MIDCALL_HOME = join(desktop.folder, "profile");
  // With no tray, only an AI app keeps Midcall running.
  const agent = await connectAgent({ env: { ...desktop.env, MIDCALL_HOME } });
  await agent.listed("lab__ask");
  const hasWebview = () => app.children().some(({ name }) => name.startsWith("WebKit"));
  return {
    ...{ desktop, app, agent, windows: windowsOf(desktop) },
    released: () => app.program.until("the webview to go", () => !hasWebview()),
    launchAgain: () => desktop.spawn(PROGRAM, [], { MIDCALL_HOME }),
    /** Nothing says when a new page takes keys. */
    pressUntil: (what, window, key, isDone) =>
      app.program.until(what, async () => {
        if (isDone()) return true;
        await app.xdotool("windowactivate", "--sync", window, "key", key, "sleep", "0.2");
      }),
  };
}

test("a closed window gives up its webview, and comes back in its place with the unsent message", async () => {
  const model = await startModel([{ match: { model: "test-model" }, response: { content: "Gern." } }]);
  const { desktop, app, windows, released, launchAgain, pressUntil } = await startIdle({
    chat: { local: model.entry() },
  });
  const geometry = async (id) => (await desktop.run("xwininfo", ["-id", id])).match(/Absolute.*Height: \d+/s)[0];
  await app.xdotool("windowmove", "--sync", app.window, "60", "40", "windowsize", "--sync", app.window, "900", "600");
  await app.page.click("button", "Chat");
  await expectFocus(app, "Message");
  await app.type("Noch nicht");
  await app.page.click("button", "Tools");
  await app.page.click("button", "Chat");
  await expectFocus(app, "Message");
  await app.type(" fertig");
  const before = await geometry(app.window);
  await app.close();
  await released();

  launchAgain();
  const window = await app.program.until("the window", windows.main);
  await pressUntil("the message", window, "Return", () => model.requests().length > 0);
  expect(model.requests()[0].messages.at(-1).content).toBe("Noch nicht fertig");
  expect(await geometry(window)).toBe(before);
});

test("with no webview left, an AI app's question brings up the prompt, which goes again afterwards", async () => {
  const { app, agent, windows, released, pressUntil } = await startIdle();
  await app.close();
  await released();
  let result;
  agent.call("lab__ask", { request }).then((received) => (result = received));
  const prompt = await app.program.until("the prompt", windows.prompt);
  await app.xdotool("key", SHORTCUT);
  await until("the prompt to have the focus", async () => (await windows.active()) === prompt);
  await pressUntil("the answer", prompt, "Return", () => result);
  expect(JSON.parse(result.content[0].text)).toEqual({ action: "accept", content: { name: "Ida" } });
  expect(await windows.main()).toBe("");
  await released();
});

test("the person's own call brings a new main window for its question", async () => {
  const { desktop, app, windows, released } = await startIdle();
  await startTool(app, "lab", "ask_late", { request, askOn: join(desktop.folder, "cue") });
  await app.close();
  await released();
  desktop.write("cue", "");
  await app.program.until("the window", windows.main);
  expect(await windows.prompt()).toBe("");
});
