// Real SDK clients with no elicitation of their own, whose questions are answered in the real window.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MIDCALL } from "../clients/agent.mjs";
import { CLIENTS, startClient } from "../clients/start.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { clickInPanel, expectInPanel, notingBrowser } from "./harness/panels.mjs";
import { descendants, isAlive, until } from "./harness/processes.mjs";
import { OFFERED_DEMO, openTool } from "./harness/servers.mjs";
import { expectFocus, expectText, questionReady } from "./harness/steps.mjs";

async function startWithDemo() {
  const desktop = await startDesktop();
  const { BROWSER, links } = notingBrowser(desktop);
  const app = await desktop.launch({ servers: { demo: OFFERED_DEMO }, env: { BROWSER } });
  await openTool(app, "demo", "create_issue");
  const options = { flags: ["--patience", "600"], env: { HOME: desktop.home } };
  const connect = (name, args) => startClient(name, join(desktop.folder, "profile"), { ...options, args });
  return { desktop, app, links, connect };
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
    const client = connect("TypeScript 2025", args);
    const failure = client.call(tool, {}).then(JSON.stringify, (error) => error.message);
    await expectText(app, "How much should it go up?");
    app.program.child.kill("SIGKILL");
    expect(await failure).toContain("Midcall closed before");

    // The SDK gives its server neither the display nor the session bus.
    const next = client.call(tool, {});
    const { window, ...restarted } = await until("the new window", async () => {
      const window = await app.xdotool("search", "--onlyvisible", "--name", "^Midcall$");
      const pid = Number(await app.xdotool("getwindowpid", window));
      const owner = descendants(process.pid).find((one) => one.pid === pid && pid !== app.program.child.pid);
      return owner && { ...owner, window };
    });
    onTestFinished(async () => {
      if (isAlive(restarted)) process.kill(restarted.pid, "SIGTERM");
      await until("the app to end", () => !isAlive(restarted));
    });

    // No driver can join this app, so Enter is pressed until the form is there to take it.
    let result;
    next.then(
      (value) => (result = value),
      (error) => (result = error),
    );
    await until("the answer", async () => {
      await desktop.run("xdotool", ["windowactivate", "--sync", window, "key", "Return", "sleep", "0.5"]);
      return result;
    });
    expect(result).toMatchObject({ structuredContent: { amount: 1, total: 1 } });
  },
);
