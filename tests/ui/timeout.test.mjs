// A server gives up waiting for its answer, and the person runs the call again.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { goTo, shown } from "./app.steps.mjs";
import { form, openLab, stopClock } from "./dialog.support.mjs";
import { nodeServer, scripted } from "./harness.mjs";
import { scratchFolder } from "./install.support.mjs";

const NOTE = form({ note: { type: "string", title: "Note" } });
const noticeOf = (app) => app.page.getByRole("status").filter({ hasText: "no longer waiting" });
const earlier = (app) => app.page.getByRole("list", { name: "Earlier" });
const runAgain = (place) => place.getByRole("button", { name: "Run again" });

/** The app with a server on the real SDK, whose timeout `timeOut` brings about. */
async function openImpatient({ entry, ...options } = {}) {
  const cue = join(scratchFolder(), "cue");
  const app = await openLab({ servers: { lab: { ...nodeServer("impatient.mjs", cue), ...entry } }, ...options });
  return { ...app, timeOut: () => writeFileSync(cue, "") };
}

async function fillIn(app) {
  await app.textbox("Note").fill("Two bicycles");
  await app.dialog.getByRole("radio", { name: "upper" }).check();
  await expect.poll(async () => (await app.waiting())[0].body.draft).toHaveLength(2);
}

test.each(["light", "dark"])(
  "the notice names the timeout, and Run again restores the draft, in %s",
  async (colorScheme) => {
    const app = await openImpatient({ colorScheme });
    await app.startTool("lab", "book");
    await fillIn(app);
    app.timeOut();
    await shown(noticeOf(app)).toMatch(/The server timed out.*Run again.*Your draft is kept/s);
    expect(await app.axeViolations()).toEqual([]);

    await runAgain(noticeOf(app)).dblclick();
    await app.dialog.getByText("This is what you typed earlier.").waitFor();
    await app.page.getByText("no longer waiting").waitFor({ state: "detached" });
    await app.button("Submit").click();
    expect(await app.answerTo(2)).toEqual({ action: "accept", content: { note: "Two bicycles", deck: "upper" } });
    expect((await app.snapshot()).calls).toHaveLength(2);
    await shown(app.page.getByRole("article").first()).toContain("Two bicycles");
  },
);

test("Questions keeps the offer through a reload until it is taken, and promises no draft that it lacks", async () => {
  const app = await openImpatient();
  await app.startTool("lab", "book", { rider: "Kim" });
  await app.ready();
  app.timeOut();
  await runAgain(noticeOf(app)).waitFor();
  await app.page.reload();
  await goTo(app.page, "Questions");
  await shown(earlier(app)).toMatch(/timed out.*rider.*Kim.*Run again/s);
  expect(await earlier(app).textContent()).not.toContain("draft");
  expect(await app.axeViolations()).toEqual([]);

  await runAgain(earlier(app)).click();
  await app.button("Later").click();
  await goTo(app.page, "Questions");
  await shown(earlier(app)).toContain("timed out");
  expect(await runAgain(earlier(app)).count()).toBe(0);
});

test("a click in the moment that the offer appears runs nothing", async () => {
  const app = await openImpatient();
  await app.startTool("lab", "book");
  await app.ready();
  await stopClock(app.page);
  app.timeOut();
  await runAgain(noticeOf(app)).click({ force: true });
  expect((await app.snapshot()).calls).toHaveLength(1);
});

test("an AI app's call is not offered, since its result would not reach that app", async () => {
  const app = await openImpatient({ entry: { gateway: true } });
  const agent = await connectAgent({ env: { MIDCALL_HOME: app.home } });
  await agent.listed("lab__book");
  const result = agent.call("lab__book", {});
  await fillIn(app);
  app.timeOut();
  expect((await result).isError).toBe(true);
  await app.page.reload();
  await goTo(app.page, "Questions");
  await shown(earlier(app)).toContain("timed out");
  expect(await runAgain(app.page).count()).toBe(0);
});

test("a call that the person stopped is not offered", async () => {
  const app = await openLab();
  const call = await app.start(NOTE);
  await app.ready();
  await app.rpc({ type: "stopCall", id: call });
  await expect.poll(async () => (await app.snapshot()).calls[0].state.type).toBe("stopped");
  await app.page.reload();
  await goTo(app.page, "Questions");
  await shown(earlier(app)).toContain("You stopped the call");
  expect(await runAgain(app.page).count()).toBe(0);
});

test("the notice goes once the server asks the same again", async () => {
  const app = await openLab({ servers: { lab: scripted("--era", "2025") } });
  const cancelOn = join(app.home, "cue");
  const call = await app.start(NOTE, { cancelOn });
  await app.textbox("Note").fill("Two bicycles");
  await expect.poll(async () => (await app.waiting())[0].body.draft).toHaveLength(1);
  writeFileSync(cancelOn, "");
  await app.resultOf(call);
  await noticeOf(app).waitFor();
  rmSync(cancelOn);
  await app.start(NOTE, { cancelOn });
  await app.dialog.getByText("This is what you typed earlier.").waitFor();
  expect(await app.page.getByText("no longer waiting").count()).toBe(0);
});
