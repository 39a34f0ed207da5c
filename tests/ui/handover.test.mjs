// What a page hands to the next one when the shell gives up its idle window, and when it refuses to.
import { expect, test } from "vitest";
import { goTo, goToSettings, openTool } from "./app.steps.mjs";
import { DEMO, startModel } from "./chat.support.mjs";
import { form, openLab } from "./dialog.support.mjs";
import { openApp } from "./harness.mjs";

// Runs in the page. It plays the shell, and a new window starts with empty storage.
function playShell() {
  if (window !== top) return;
  const { invoke } = window.__TAURI_INTERNALS__;
  const inherited = JSON.parse(window.name || "null");
  sessionStorage.clear();
  window.askedShell = [];
  window.__TAURI_INTERNALS__.invoke = async (command, args) => {
    if (command === "desktop") return void window.askedShell.push(args.request);
    if (command === "subscribe") {
      window.tell = args.channel.onmessage;
      await Promise.resolve();
      window.tell({ type: "inheritance", state: inherited });
    }
    return invoke(command, args);
  };
}

async function withShell({ page }) {
  await page.addInitScript(playShell);
  const ask = () =>
    page.evaluate(() => {
      window.askedShell = [];
      window.tell({ type: "handOver" });
      return window.askedShell[0]?.state ?? null;
    });
  async function open(state) {
    await page.evaluate((state) => void Object.assign(window, { name: JSON.stringify(state) }), state);
    await page.reload();
    await page.getByRole("main").waitFor();
  }
  await open(null);
  const agrees = () => expect.poll(ask).not.toBe(null);
  return {
    agrees,
    refuses: async () => expect(await ask()).toBe(null),
    /** `meanwhile` happens while there is no page. */
    async replaceWindow(meanwhile) {
      await agrees();
      const state = await ask();
      await meanwhile?.();
      await open(state);
    },
  };
}

test("the next window has the place, the zoom and every screen's unfinished text", async () => {
  const model = await startModel([]);
  const config = JSON.stringify({ mcpServers: { demo: DEMO }, chat: { local: model.entry() } });
  const app = await openApp({ config, locale: "ja-JP" });
  const { page } = app;
  const shell = await withShell(app);
  const textbox = (name) => page.getByRole("textbox", { name });
  await openTool(page, "Plan a trip");
  await textbox("Destination").fill("京都");
  await goTo(page, "Chat");
  await textbox("Message").fill("五日間の\n旅");
  await goTo(page, "Activity");
  await page.getByRole("button", { name: "Playground" }).click();
  await textbox("Request").fill('{"message": ');
  await goToSettings(page, "Servers");
  await page.getByRole("button", { name: /^Edit/ }).click();
  await textbox("Name").fill("half renamed");
  await page.keyboard.press("Control+=");

  await shell.replaceWindow();
  expect(await textbox("Name").inputValue()).toBe("half renamed");
  expect(await page.evaluate(() => window.askedShell)).toEqual([{ type: "zoom", factor: 1.2 }]);
  await goTo(page, "Activity");
  expect(await textbox("Request").inputValue()).toBe('{"message": ');
  await goTo(page, "Chat");
  expect(await textbox("Message").inputValue()).toBe("五日間の\n旅");
  await goTo(page, "Tools");
  expect(await textbox("Destination").inputValue()).toBe("京都");
});

test("a page refuses while it holds text that it cannot hand over", async () => {
  const model = await startModel([{ match: { userMessage: "Hello" }, response: { content: "Hello to you" } }]);
  const app = await openApp({ config: JSON.stringify({ mcpServers: {}, chat: { local: model.entry() } }) });
  const { page } = app;
  const shell = await withShell(app);
  await goTo(page, "Chat");
  await page.getByRole("textbox", { name: "Message" }).fill("Hello");
  await page.keyboard.press("Enter");
  await page.getByText("Hello to you").waitFor();
  await page.getByRole("button", { name: "Edit your last message" }).click();
  await shell.agrees();
  await page.getByRole("textbox", { name: "Your last message" }).fill("Half rewritten");
  await shell.refuses();
  await page.keyboard.press("Escape");
  await shell.agrees();

  await goTo(page, "Activity");
  await page.getByRole("button", { name: "Playground" }).click();
  await page.getByRole("textbox", { name: "Request" }).fill(JSON.stringify(form({ note: { type: "string" } })));
  await page.getByRole("textbox", { name: "note" }).fill("A trial answer");
  await goTo(page, "Questions");
  await page.getByRole("heading", { name: "Questions" }).waitFor();
  await shell.refuses();
});

test("a question that was lost with no window is told of once", async () => {
  const app = await openLab();
  const { page } = app;
  const shell = await withShell(app);
  const notice = page.getByRole("status").filter({ hasText: "no longer waiting" });
  await shell.replaceWindow(async () => {
    const id = await app.start(form({ note: { type: "string" } }));
    await app.dialog.waitFor();
    await app.rpc({ type: "stopCall", id });
    await notice.waitFor();
  });
  await notice.waitFor();
  await shell.replaceWindow();
  await notice.getByRole("button", { name: "Dismiss" }).click();
  await shell.replaceWindow();
  expect(await notice.count()).toBe(0);
});
