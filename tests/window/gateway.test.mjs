// Real SDK clients with no elicitation of their own, whose questions are answered in the real window.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MIDCALL } from "../clients/agent.mjs";
import { CLIENTS, startClient } from "../clients/start.mjs";
import { App, PROGRAM } from "./harness/app.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { clickInPanel, expectInPanel, notingBrowser } from "./harness/panels.mjs";
import { descendants, isAlive, until } from "./harness/processes.mjs";
import { lookAt } from "./harness/prompt.mjs";
import { OFFERED_DEMO, openTool } from "./harness/servers.mjs";
import { expectFocus, expectText, questionReady } from "./harness/steps.mjs";

async function startWithDemo() {
  const desktop = await startDesktop();
  const { BROWSER, links } = notingBrowser(desktop);
  const app = await desktop.launch({ servers: { demo: OFFERED_DEMO }, env: { BROWSER } });
  await openTool(app, "demo", "create_issue");
  const options = { flags: ["--patience", "600"], env: { HOME: desktop.home } };
  const connect = (name, more) => startClient(name, join(desktop.folder, "profile"), { ...options, ...more });
  return { desktop, app, links, connect };
}

/** A copy of `midcall` that starts the app so that `app` can join it. It passes no such variable on by itself. */
async function installDrivable(app) {
  const variables = Object.entries(await app.automation()).map((pair) => pair.join("="));
  const script = `#!/bin/sh\n${variables.join(" ")} exec '${PROGRAM}' "$@"\n`;
  app.desktop.write("bin/midcall-desktop", script, { mode: 0o755 });
  const midcall = join(app.desktop.folder, "bin/midcall");
  for (const ending of ["", "-wrap"]) copyFileSync(MIDCALL + ending, midcall + ending);
  return midcall;
}

async function replaceText(app, label, text) {
  await expectFocus(app, label);
  await app.press("ctrl+a");
  await app.type(text);
}

test("each SDK, in each era, completes a form, a link, a panel and a review", { timeout: 480_000 }, async () => {
  const { app, links, connect } = await startWithDemo();
  const { page } = app;
  const clients = CLIENTS.map((name) => connect(name));

  for (const [index, name] of CLIENTS.entries()) {
    /** Gives the tool's structured result, once `answer` has dealt with the dialog that says `heading`. */
    async function complete(tool, args, heading, answer) {
      const asked = () => expect.poll(async () => (await page.text()).replace(/\s+/g, " ")).toContain(heading);
      const answered = asked()
        .then(() => questionReady(app))
        .then(answer);
      const [result] = await Promise.all([clients[index].call(`demo__${tool}`, args), answered]);
      return result.structuredContent;
    }

    const counted = await complete("increase_counter", {}, `Increase the counter for ${name}`, async () => {
      await replaceText(app, "Amount", "7");
      await app.press("Return");
    });
    expect(counted, name).toMatchObject({ amount: 7, total: 7 * (index + 1) });

    const saved = await complete("save_to_calendar", { event: name }, `Save to calendar for ${name}`, async () => {
      await page.click("button", "Open in browser");
      const link = await until("the link", () => links()[index]);
      await fetch(link, { method: "POST", body: new URLSearchParams({ decision: "allow" }) });
      // Only a 2025 server says by itself that the page is done.
      await until("the end of the link", async () => {
        await (await page.all("button", "Continue"))[0]?.click();
        return (await page.all("dialog")).length === 0;
      });
    });
    expect(saved, name).toEqual({ status: "saved", event: name });

    const reserved = await complete("pick_seat", {}, `Pick a seat for ${name}`, async () => {
      await clickInPanel(app, "radio", "1A");
      await expectInPanel(app, "Take seat 1A");
      await clickInPanel(app, "button", "Take seat 1A");
    });
    expect(reserved, name).toMatchObject({ seat: "1A" });

    const issue = { owner: "acme", repo: "site", title: "bug", body: "One\r\nTwo\n" };
    const created = await complete(
      "create_issue",
      issue,
      `${name} in tests wants to run create_issue on demo`,
      async () => {
        await replaceText(app, "Title", "Fix it");
        await page.click("button", /^Run$/);
      },
    );
    const midcall_review = expect.stringContaining('- title: now "Fix it"');
    expect(created, name).toEqual({ ...issue, status: "created", number: index + 1, title: "Fix it", midcall_review });
  }
});

test.for([
  { args: ["gateway", "--patience", "600"], tool: "demo__increase_counter" },
  { args: ["wrap", "--patience", "600", "--", MIDCALL, "demo"], tool: "increase_counter" },
])(
  "through $args.0, a killed app fails the call clearly, and the next call starts it from a bare environment",
  async ({ args, tool }) => {
    const { desktop, app, connect } = await startWithDemo();
    const second = new App(desktop);
    const client = connect("TypeScript 2025", { args, midcall: await installDrivable(second) });
    const failure = client.call(tool, {}).then(JSON.stringify, (error) => error.message);
    await expectText(app, "How much should it go up?");
    app.program.child.kill("SIGKILL");
    expect(await failure).toContain("Midcall closed before");

    // The SDK gives its server neither the display nor the session bus.
    const next = client.call(tool, {});
    const restarted = await until("the new app's prompt", async () => {
      const window = await app.xdotool("search", "--onlyvisible", "--name", "^Midcall prompt$");
      const pid = Number(await app.xdotool("getwindowpid", window));
      return descendants(process.pid).find((one) => one.pid === pid && pid !== app.program.child.pid);
    });
    onTestFinished(async () => {
      if (isAlive(restarted)) process.kill(restarted.pid, "SIGTERM");
      await until("the app to end", () => !isAlive(restarted));
    });

    await second.join();
    await lookAt(second, "prompt");
    await questionReady(second);
    await second.page.click("button", "Submit");
    expect(await next).toMatchObject({ structuredContent: { amount: 1, total: 1 } });
  },
);
