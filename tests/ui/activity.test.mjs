// The Activity screen: finding a call, reading its timeline, and what is done with the history.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { connectAgent, MIDCALL } from "../clients/agent.mjs";
import { goTo, shown } from "./app.steps.mjs";
import { expectFocus, form, openLab } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";

const NO_FILTER = { query: "", server: null, only: null };
const CITY = form({ city: { type: "string", title: "City" } }, ["city"], "Where to?");
const said = (text, more) => ({ result: { content: [{ type: "text", text }], ...more } });

async function openActivity(options) {
  const app = await openLab(options);
  const { page } = app;
  const timeline = page.getByRole("region", { name: "Timeline" });
  const PATH = `${dirname(MIDCALL)}:${process.env.PATH}`;
  const env = {
    PATH,
    HOME: app.home,
    MIDCALL_HOME: app.home,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${app.home}/no-bus`,
  };
  await goTo(page, "Activity");
  return {
    ...app,
    timeline,
    steps: timeline.getByRole("article"),
    rows: page.getByRole("listbox", { name: "Calls" }).getByRole("option"),
    search: page.getByRole("combobox", { name: "Search calls" }),
    press: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
    copied: () => page.evaluate(() => navigator.clipboard.readText()),
    shell: async (line) => (await promisify(execFile)("sh", ["-c", line], { env })).stdout,
    /** The command line does not tell the window, which looks again when it gets the focus back. */
    returnToWindow: () => page.evaluate(() => dispatchEvent(new Event("focus"))),
  };
}

const titles = (rows) => expect.poll(async () => (await rows.allInnerTexts()).map((row) => row.split("\n")[0]));

test.for(["light", "dark"])("a call reads as a timeline, down to its frames, in %s", async (colorScheme) => {
  const app = await openActivity({ colorScheme });
  const { page, timeline, steps } = app;
  await page.getByText("No calls yet").waitFor();
  expect(await app.axeViolations()).toEqual([]);

  const properties = { city: { type: "string", title: "City" }, password: { type: "string", title: "Password" } };
  await app.start(form(properties, ["city"], "Where to?"));
  await app.ready();
  await app.textbox("City").fill("Kyoto");
  await app.dialog.getByLabel(/^Password/).fill("correct-horse");
  await app.button("Submit").click();

  await expect
    .poll(() => steps.getByRole("heading").allInnerTexts())
    .toEqual(["Started by you", "Asked a question", "Done"]);
  await shown(timeline).toMatch(/waited [\d.]+ m?s for answers/);
  await shown(steps.nth(1)).toMatch(/Where to\?\s+Answered by you after [\d.]+ m?s/);
  await shown(steps.nth(1)).toContain('"city": "Kyoto"');
  expect(await page.getByRole("figure").count()).toBe(0);

  for (const summary of await timeline.locator("summary").all()) await summary.click();
  await shown(steps.nth(0).getByRole("figure", { name: /^Sent/ })).toContain('"method": "tools/call"');
  await shown(steps.nth(1).getByRole("figure", { name: /^Received/ })).toContain('"method": "elicitation/create"');
  await shown(steps.nth(1).getByRole("figure", { name: "Findings" })).toContain("password");
  await shown(steps.nth(2).getByRole("figure", { name: /^Received/ })).toContain("Kyoto");
  expect(await page.content()).not.toContain("correct-horse");
  expect(await app.axeViolations()).toEqual([]);
});

test("a frame keeps its numbers and its order, and a server's text stays text", async () => {
  const app = await openActivity();
  const text = '<b>bold</b> {"a":[]}, safe\u202Eknab \\';
  const content = JSON.stringify([{ type: "text", text }]);
  const result = `{"content":${content},"structuredContent":{"9":12345678901234567890123,"1":[1.50,{}]}}`;
  await app.startTool("lab", "reply", { result });
  const end = app.steps.nth(1);
  await end.locator("summary").click();
  const frame = end.getByRole("figure");
  await shown(frame).toContain('"text": "<b>bold</b> {\\"a\\":[]}, safe⟨U+202E⟩knab \\\\"');
  await shown(frame).toContain(
    '\n      "9": 12345678901234567890123,\n      "1": [\n        1.50,\n        {}\n      ]\n',
  );
  await app.press("Copy frame", frame);
  await expect.poll(app.copied).toContain(result);
});

test("a review shows the agent and the edits, and a destructive tool runs again only when confirmed", async () => {
  const app = await openActivity({ servers: { lab: { ...scripted(), gateway: true } } });
  const { page, steps } = app;
  const agent = await connectAgent({ env: { MIDCALL_HOME: app.home } });
  await agent.listed("lab__file_issue");
  const result = agent.call("lab__file_issue", { title: "Crsh" });
  await page
    .getByRole("dialog")
    .getByRole("textbox", { name: /^title/ })
    .fill("Crash");
  await page.getByRole("button", { name: "Run", exact: true, disabled: false }).click();
  await result;

  await shown(steps.nth(0)).toContain("Started by the AI app Cursor");
  await shown(steps.nth(1)).toMatch(/Approved by you.*Changed title\s+Before.*"Crsh".*After.*"Crash"/s);
  await app.press("Run again");
  await app.press("Run again", page.getByRole("alertdialog", { name: "Run file_issue again?" }));
  const newest = page.getByRole("region", { name: "Details" }).getByRole("article").first();
  await shown(newest).toMatch(/"title": "Crash".*"run": 2/s);
});

test("search and filters narrow the list, all by keyboard, and a crash shows its stderr", async () => {
  const app = await openActivity({ servers: { lab: scripted(), other: scripted() } });
  const { page, rows, search, timeline } = app;
  await app.resultOf(await app.startTool("lab", "reply", said("a needle here")));
  await app.resultOf(await app.startTool("lab", "slow", { stepMs: 1 }));
  await app.startTool("other", "crash");
  await titles(rows).toEqual(["crash", "slow", "reply"]);

  await page.keyboard.press("Control+3");
  await page.keyboard.type("NEEDLE");
  await titles(rows).toEqual(["reply"]);
  await shown(timeline).toContain("a needle here");
  await page.keyboard.type("s");
  await page.getByText("No matches").waitFor();
  await page.keyboard.press("Escape");
  await titles(rows).toEqual(["crash", "slow", "reply"]);
  await shown(timeline.getByRole("heading", { level: 2 })).toBe("crash");
  await page.keyboard.press("ArrowDown");
  await shown(timeline.getByRole("heading", { level: 2 })).toBe("slow");
  await expectFocus(search);
  await page.keyboard.press("Enter");
  await expectFocus(timeline);

  await page.getByRole("combobox", { name: "Server" }).selectOption({ label: "lab" });
  await titles(rows).toEqual(["slow", "reply"]);
  await page.getByRole("combobox", { name: "Show" }).selectOption({ label: "Failures" });
  await titles(rows).toEqual([]);
  await page.getByRole("combobox", { name: "Server" }).selectOption({ label: "All servers" });
  await titles(rows).toEqual(["crash"]);
  await shown(timeline.getByRole("figure", { name: "The server's stderr" })).toContain("fatal: out of biscuits");
});

test("an export holds only the calls that match, and a tool that is not listed asks before it runs again", async () => {
  const app = await openActivity();
  for (const text of ["some hay", "a needle"]) await app.resultOf(await app.startTool("lab", "reply", said(text)));
  await titles(app.rows).toEqual(["reply", "reply"]);
  await app.search.fill("needle");
  await titles(app.rows).toEqual(["reply"]);
  const path = join(app.home, "matches.jsonl");
  writeFileSync(join(app.home, "chosen.json"), JSON.stringify([path]));
  await app.press("Export matches");
  await app.page.getByText(`Exported to ${path}`).waitFor();
  expect(readFileSync(path, "utf8").trim().split("\n")).toEqual([expect.stringContaining("a needle")]);

  await app.rpc({ type: "enableServer", name: "lab", enabled: false });
  await app.page.locator(".sidebar-servers [data-state=connected]").waitFor({ state: "detached" });
  await app.press("Run again");
  await shown(app.page.getByRole("alertdialog")).toContain("Its server has not said what it may change.");
});

test("a copied command with a masked secret fails until that is filled in, and real dots stay", async () => {
  const app = await openActivity();
  const args = { title: "••••••••", body: "https://shop.example/?key=color" };
  await app.startTool("lab", "file_issue", args);
  await app.press("Copy as command");
  await app.page.getByRole("button", { name: "Copied as command" }).waitFor();
  await shown(app.timeline).toContain("It runs once you fill those in");
  const command = await app.copied();
  await expect(app.shell(command)).rejects.toThrow("where a secret was masked");
  expect(JSON.parse(await app.shell(command.replace("••••••••", "color"))).args).toEqual(args);
});

test("the copied command runs, and its call leaves an outline unless values are kept", async () => {
  const app = await openActivity();
  const { page, rows, timeline } = app;
  await app.startTool("lab", "reply", said("it's $HOME"));
  await app.press("Copy as command");
  await page.getByRole("button", { name: "Copied as command" }).waitFor();
  const command = await app.copied();
  const runAndOpen = async (count) => {
    expect(await app.shell(command)).toBe("it's $HOME\n");
    await app.returnToWindow();
    await expect.poll(() => rows.count()).toBe(count);
    await rows.first().click();
    await shown(timeline).toContain("Started from the command line");
  };

  await runAndOpen(2);
  await shown(timeline).toMatch(/Only the outline of this call is left.*Arguments: result/s);
  expect(await timeline.getByRole("button").allInnerTexts()).toEqual(["Open tool", "Save as test", "Export call"]);

  const keep = page.getByRole("switch", { name: "Save full call details" });
  await keep.click();
  await expect.poll(() => keep.isChecked()).toBe(true);
  await runAndOpen(3);
  await shown(timeline).toContain("it's $HOME");
  await keep.click();
  await app.press("Stop and delete");
  await shown(timeline).toContain("Only the outline");
  expect(await keep.isChecked()).toBe(false);

  await app.press("Open tool");
  await expectFocus(page.getByRole("textbox", { name: /^result/ }));
});

test("a withdrawn question, a script's answer and a standing one say who answered", async () => {
  const app = await openActivity({ servers: { lab: { ...scripted(), protocol: "2025-11-25" } } });
  const cancelOn = join(app.home, "cue");
  writeFileSync(cancelOn, "");
  await app.start(CITY, { cancelOn });
  await shown(app.steps.nth(1)).toMatch(/Withdrawn.* answered by nobody.*timed out/s);

  const answers = join(app.home, "answers.json");
  writeFileSync(answers, JSON.stringify([{ action: "decline" }]));
  await app.shell(
    `midcall call lab ask --args '${JSON.stringify({ request: JSON.stringify(CITY) })}' --answers '${answers}'`,
  );
  await app.returnToWindow();
  await app.rows.filter({ hasText: "command line" }).click();
  await shown(app.steps.nth(1)).toMatch(/Fields: city\s+Declined by a script/);

  const first = await app.start(CITY);
  await app.ready();
  const [{ id }] = await app.waiting();
  const keep = { remember: false, standing: "untilQuit" };
  await app.rpc({ type: "answerAndKeep", id, answer: { type: "decline" }, keep });
  await app.resultOf(first);
  await app.resultOf(await app.start(CITY));
  await app.page.getByRole("combobox", { name: "Show" }).selectOption({ label: "With standing answers" });
  await expect.poll(() => app.rows.allInnerTexts()).toEqual([expect.stringContaining("1 standing answer")]);
  await shown(app.steps.nth(1)).toContain("Declined by a standing answer");
});

test("older calls come page by page, and Clear asks first and spares a running call", async () => {
  const app = await openActivity();
  const { page, rows, timeline } = app;
  await app.startTool("lab", "reply", said("the oldest"));
  await shown(timeline).toContain("the oldest");
  const target = { server: "lab", kind: "tool", name: "reject" };
  await Promise.all(Array.from({ length: 120 }, () => app.rpc({ type: "startCall", target, draft: [] })));
  await app.startTool("lab", "slow", { steps: 2, stepMs: 600_000 });
  await shown(rows.first()).toContain("slow");
  const listed = () => expect.poll(() => rows.first().getAttribute("aria-setsize"));
  await listed().toBe("100");
  await shown(timeline).toContain("the oldest");
  await app.press("Show older");
  await listed().toBe("122");
  expect(await rows.count()).toBeLessThan(40);

  await page.getByRole("listbox").evaluate((list) => list.scrollTo(0, 1000));
  const beingRead = await page.locator('[aria-posinset="25"]').boundingBox();
  await app.resultOf(await app.startTool("lab", "reply", said("the newest")));
  await listed().toBe("123");
  expect(await page.locator('[aria-posinset="26"]').boundingBox()).toEqual(beingRead);

  const { caps } = await app.rpc({ type: "listActivity", filter: NO_FILTER, limit: 1 });
  await shown(page.getByRole("region", { name: "History" })).toContain(
    `${caps.days} days, up to ${caps.calls.toLocaleString("en-US")} calls and ${caps.mebibytes} MiB`,
  );
  await app.press("Clear");
  await app.press("Cancel");
  expect((await app.rpc({ type: "listActivity", filter: NO_FILTER, limit: 200 })).calls).toHaveLength(123);
  await app.press("Clear");
  await app.press("Clear history");
  await titles(rows).toEqual(["slow"]);
  await shown(timeline).toContain("Running");
});

test("the history is read one request at a time, and never behind a question or from another screen", async () => {
  const app = await openActivity();
  const { page, rows } = app;
  await page.evaluate(() => {
    const { invoke } = window.__TAURI_INTERNALS__;
    window.reads = { all: 0, open: 0, mostOpen: 0, hidden: 0 };
    window.__TAURI_INTERNALS__.invoke = async (command, args) => {
      if (!/^(list|open)Activity$/.test(args.request?.type)) return invoke(command, args);
      reads.all++;
      reads.mostOpen = Math.max(reads.mostOpen, ++reads.open);
      if (document.querySelector("[role=dialog]") || !document.querySelector(".history")) reads.hidden++;
      return invoke(command, args).finally(() => reads.open--);
    };
  });
  const reads = () => page.evaluate(() => window.reads);
  const call = await app.startTool("lab", "slow", { steps: 6000, stepMs: 20 });
  const progress = async () => (await app.snapshot()).calls.find(({ id }) => id === call).state.progress.done;
  const letItGrow = async () => expect.poll(progress).toBeGreaterThan((await progress()) + 40);
  await expect.poll(async () => (await reads()).all).toBeGreaterThan(3);

  await app.start(CITY);
  await app.ready();
  await letItGrow();
  await app.button("Later").click();
  await titles(rows).toEqual(["ask", "slow"]);
  await rows.first().click();
  await shown(app.timeline).toContain("Waiting for your answer");
  await goTo(page, "Questions");
  await letItGrow();
  expect(await reads()).toMatchObject({ mostOpen: 1, hidden: 0 });
});

test("a damaged history is announced on every screen until that is dismissed", async () => {
  const { page, home, startTool, axeViolations } = await openLab();
  writeFileSync(join(home, "activity.db"), "This is no database. ".repeat(100));
  await startTool("lab", "reply", said("still works"));
  const notice = page.getByRole("status", { name: "Storage" });
  await shown(notice).toContain("damaged");
  await shown(notice).toContain(readdirSync(home).find((name) => /damaged-\d+$/.test(name)));
  await goTo(page, "Activity");
  await shown(page.getByRole("region", { name: "Timeline" })).toContain("still works");
  expect(await axeViolations()).toEqual([]);
  await notice.getByRole("button", { name: "Dismiss" }).click();
  await notice.waitFor({ state: "detached" });
});
