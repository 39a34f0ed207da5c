import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { goTo, runTool, shown } from "./app.steps.mjs";
import { openLab } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";
import { filesHolding, startKeyring } from "./keyring.support.mjs";
import { decide, openTab, startProtected } from "./sign-in.support.mjs";

const MIDCALL = fileURLToPath(new URL("../../target/debug/midcall", import.meta.url));

/** The app on a real keyring. Unless `servers` says otherwise, it has "notes", behind oidc-provider, and `others`. */
async function openNotes({ servers, entry, others, keyringRuns = true, ...options } = {}) {
  const [notes, keyring] = await Promise.all([startProtected(), startKeyring({ running: keyringRuns })]);
  servers ??= { notes: { url: notes.url, ...entry }, ...others };
  const app = await openLab({ servers, env: keyring.env, ...options });
  const question = app.page.getByRole("dialog", { name: "Midcall: sign in" });
  const env = { ...keyring.env, MIDCALL_HOME: app.home, BROWSER: join(app.home, "browser.sh") };

  /** Gives the page that the browser is sent to when `act` is done. */
  async function pageOpenedBy(act) {
    const before = app.openedLinks().length;
    await act();
    await expect.poll(() => app.openedLinks().length).toBe(before + 1);
    return app.openedLinks().at(-1);
  }
  const press = (name) => pageOpenedBy(() => question.getByRole("button", { name, exact: true }).click());

  async function allow() {
    await notes.control("visit", { url: await press("Sign in") });
    await question.waitFor({ state: "detached" });
  }

  return {
    ...app,
    notes,
    keyring,
    question,
    pageOpenedBy,
    press,
    allow,
    row: (name = "notes") => app.page.getByRole("listitem", { name, exact: true }),
    midcall: (...args) => promisify(execFile)(MIDCALL, args, { env }),
    signInOf: async (name) => (await app.snapshot()).servers.find((server) => server.name === name).signIn?.type,
  };
}

async function signedIn(options) {
  const app = await openNotes(options);
  await goTo(app.page, "Settings");
  await app.page.getByRole("button", { name: "Sign in to notes" }).click();
  await app.allow();
  await shown(app.row()).toContain("4 tools");
  return app;
}

test("a server that needs sign-in opens nothing by itself, and its row leads in and out", async () => {
  const app = await openNotes();
  await app.page.getByRole("navigation", { name: "Servers" }).getByRole("button", { name: "notes Sign in" }).click();
  await shown(app.row()).toContain("Needs sign-in");
  expect([await app.waiting(), app.openedLinks(), await app.axeViolations()]).toEqual([[], [], []]);

  await app.page.getByRole("button", { name: "Sign in to notes" }).click();
  await shown(app.question).toMatch(/notes needs you to sign in.*127\.0\.0\.1.*notes:read/s);
  expect([app.openedLinks(), await app.axeViolations()]).toEqual([[], []]);
  await app.allow();
  await shown(app.row()).toMatch(/Connected.*Signed in at 127\.0\.0\.1.*notes:read/s);
  expect(await app.axeViolations()).toEqual([]);

  await app.page.getByRole("button", { name: "Sign out of notes" }).click();
  await shown(app.row()).toContain("Needs sign-in");
  expect([app.keyring.valuesOf(app.home), (await app.notes.seen()).revoked[0]]).toEqual([[], "refresh_token"]);

  // Its tools stay listed, and running one asks first.
  const call = await app.startTool("notes", "whoami");
  await app.allow();
  expect((await app.answerTo(call)).user).toBe("ada");
});

test("a denial and a closed tab each leave a way to try again, also across a reload", async () => {
  const app = await openNotes({ colorScheme: "dark" });
  await goTo(app.page, "Settings");
  await app.page.getByRole("button", { name: "Sign in to notes" }).click();
  expect(await decide(await openTab(await app.press("Sign in")), "Deny")).toBe("You are not signed in");
  await shown(app.question.getByRole("alert").filter({ hasText: "denied" })).toContain("You can try again");
  expect(await app.axeViolations()).toEqual([]);

  await (await openTab(await app.press("Sign in"))).close();
  await app.page.reload();
  await shown(app.question).toContain("If you closed the tab, open it again");
  expect(await app.axeViolations()).toEqual([]);
  await app.notes.control("visit", { url: await app.press("Open again") });
  await expect.poll(() => app.signInOf("notes")).toBe("signedIn");
});

test("calls that meet a 401 share one question, outlast their timeout and the first call, and resume", async () => {
  const app = await signedIn({ entry: { timeout: 5 }, others: { silent: { ...scripted(), timeout: 5 } } });
  await app.notes.control("forgetClients");
  await app.notes.control("expireTokens");
  const [first, ...others] = await Promise.all([1, 2, 3].map(() => app.startTool("notes", "whoami")));
  const asking = async () => (await app.snapshot()).calls.filter(({ state }) => state.asking).length;
  await expect.poll(asking).toBe(3);
  await app.rpc({ type: "stopCall", id: first });
  // This call starts later and has the same timeout.
  const silent = await app.startTool("silent", "slow", { stepMs: 600_000 });
  const failure = async () => (await app.snapshot()).calls.find(({ id }) => id === silent).state.message;
  await expect.poll(failure).toContain("timed out");
  expect(await app.waiting()).toHaveLength(1);
  await app.allow();
  for (const call of others) expect((await app.answerTo(call)).user).toBe("ada");
  expect((await app.notes.seen()).ran).toEqual(["whoami", "whoami"]);
});

test("an answer that meets a 401 is kept, and sent after the sign-in", async () => {
  const app = await signedIn();
  const call = await app.startTool("notes", "confirm");
  await app.textbox("title").fill("Seeds to order");
  await app.notes.control("forgetClients");
  await app.notes.control("expireTokens");
  await app.button("Submit").click();
  await app.allow();
  expect(await app.answerTo(call)).toEqual({ action: "accept", content: { title: "Seeds to order" } });
});

test("declining a step-up fails that call alone, and stopping the last call withdraws the question", async () => {
  const app = await signedIn();
  const declined = await app.startTool("notes", "write_note");
  await shown(app.question).toMatch(/needs more access.*notes:read.*notes:write/s);
  await app.question.getByRole("button", { name: "Decline" }).click();
  const stateOf = async (call) => (await app.snapshot()).calls.find(({ id }) => id === call).state;
  await expect.poll(() => stateOf(declined)).toMatchObject({ message: expect.stringContaining("You did not sign in") });
  expect((await app.answerTo(await app.startTool("notes", "whoami"))).scopes).toEqual(["notes:read"]);

  const stopped = await app.startTool("notes", "write_note");
  const redirect = new URL(await app.press("Sign in")).searchParams.get("redirect_uri");
  await app.rpc({ type: "stopCall", id: stopped });
  await app.question.waitFor({ state: "detached" });
  await expect(fetch(redirect)).rejects.toThrow();
});

test("five calls in two processes refresh once, though the call that began it is stopped", async () => {
  const app = await signedIn();
  await app.notes.control("expireTokens");
  await app.notes.control("set", { holdRefresh: true });
  const stopped = await app.startTool("notes", "whoami");
  await expect.poll(async () => (await app.notes.seen()).holding).toBe(1);
  await app.rpc({ type: "stopCall", id: stopped });

  const sent = async () => (await app.notes.seen()).bearers.length;
  const before = await sent();
  const calls = await Promise.all([1, 2, 3, 4].map(() => app.startTool("notes", "whoami")));
  const command = app.midcall("call", "notes", "whoami");
  await expect.poll(sent).toBeGreaterThanOrEqual(before + 5);
  await app.notes.control("set", { holdRefresh: false });
  for (const call of calls) expect((await app.answerTo(call)).user).toBe("ada");
  expect((await command).stdout).toContain("ada");
  expect(await app.notes.seen()).toMatchObject({ refreshes: 1, refused: [] });
});

test("the app follows a login and a logout on the command line", async () => {
  const app = await openNotes();
  await goTo(app.page, "Settings");
  await app.page.getByRole("button", { name: "Sign in to notes" }).click();
  await app.question.waitFor();
  let login;
  const url = await app.pageOpenedBy(() => {
    login = app.midcall("login", "notes");
  });
  await app.notes.control("visit", { url });
  await login;
  await app.question.waitFor({ state: "detached" });
  await shown(app.row()).toMatch(/Connected.*Signed in at/s);
  await app.midcall("logout", "notes");
  await shown(app.row()).toContain("Not signed in");
});

test("a renamed entry keeps its sign-in, and a removed one loses it", async () => {
  const app = await signedIn();
  const draft = await app.rpc({ type: "openServer", name: "notes" });
  await app.rpc({ type: "saveServers", servers: [{ ...draft, name: "work" }], replaces: "notes", approved: [] });
  await shown(app.row("work")).toMatch(/Connected.*Signed in at/s);
  const { secrets } = await app.notes.seen();
  expect(app.keyring.valuesOf(app.home).join()).toContain(secrets[0]);
  const state = JSON.stringify(await app.snapshot());
  for (const secret of secrets) expect([filesHolding(app.home, secret), state.includes(secret)]).toEqual([[], false]);

  await app.rpc({ type: "removeServer", name: "work" });
  expect([app.keyring.valuesOf(app.home), (await app.notes.seen()).revoked[0]]).toEqual([[], "refresh_token"]);
  expect(app.openedLinks()).toHaveLength(1);
});

test("with no keyring a sign-in works from memory, and a locked one is no sign-out", async () => {
  const app = await signedIn({ keyringRuns: false });
  expect((await app.snapshot()).keyring.inMemory).toHaveLength(1);
  await app.keyring.start();
  await app.rpc({ type: "retryKeyring" });

  app.keyring.lock();
  await app.rpc({ type: "restartServer", name: "notes" });
  await shown(app.row()).toMatch(/Failed.*locked/s);
  await app.keyring.start();
  await app.rpc({ type: "retryKeyring" });
  await shown(app.row()).toMatch(/Connected.*Signed in at/s);
  expect(app.openedLinks()).toHaveLength(1);
});

test("a newcomer signs in to the demo calendar, and a tool steps up in mid-call", async () => {
  const app = await openNotes({ servers: {} });
  await goTo(app.page, "Settings");
  await app.page.getByRole("button", { name: "Try signing in" }).click();
  const tab = await openTab(await app.press("Sign in"));
  await shown(tab.getByRole("main")).toMatch(/Midcall, on this computer, would like to:\s+See your events/);
  expect(await decide(tab, "Allow")).toBe("You are signed in");
  await shown(app.row("demo-calendar")).toMatch(/2 tools.*calendar:read/s);

  await goTo(app.page, "Tools");
  await runTool(app.page, "Add an event");
  await tab.goto(await app.press("Sign in"));
  await shown(tab.getByRole("main")).toMatch(/See your events\s+Add events/);
  await decide(tab, "Allow");
  await shown(app.page.getByRole("main")).toMatch(/Piano lesson.*Water the plants/s);
  await goTo(app.page, "Settings");
  await app.page.getByRole("button", { name: "Sign out of demo-calendar" }).click();
  await shown(app.row("demo-calendar")).toContain("Needs sign-in");
});
