// A wrapped server in the window: its dialog, memory, panels, Activity and settings.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { MIDCALL } from "../clients/agent.mjs";
import { packFolder } from "../packs/support.mjs";
import { goToSettings } from "./app.steps.mjs";
import { openApp, scripted } from "./harness.mjs";
import { panelOf, SCHEMALESS } from "./panel.support.mjs";
import {
  accepted,
  asking,
  connect,
  ERAS,
  echoed,
  loggedServer,
  project,
  textOf,
  WHO,
  wrapped,
} from "./wrap.support.mjs";

test("a remembered answer returns in its own project only, and not with memory off", async () => {
  const { page, home } = await openApp({ servers: {} });
  const server = loggedServer(home);
  const [alpha, beta] = await Promise.all(
    ["alpha", "beta"].map((name) => connect(home, ERAS[0], { server, cwd: project(home, name) })),
  );
  const dialog = page.getByRole("dialog");
  const name = dialog.getByRole("textbox", { name: "Name" });
  async function shownFor(client) {
    const id = client.start("ask", asking());
    const shown = await name.inputValue();
    client.cancel(id);
    await dialog.waitFor({ state: "detached" });
    return shown;
  }

  const id = alpha.start("ask", asking());
  await name.fill("Ada");
  expect(await dialog.textContent()).toMatch(/Codex.*alpha/);
  await dialog.getByRole("checkbox", { name: /^Remember/ }).check();
  await dialog.getByRole("button", { name: "Submit" }).click();
  expect(echoed(await alpha.reply(id))).toEqual(accepted("Ada"));
  await dialog.waitFor({ state: "detached" });

  expect(await shownFor(beta)).toBe("");
  expect(await shownFor(await connect(home, ERAS[1], { server }))).toBe("Ada");
  await goToSettings(page, "Memory");
  await page.getByRole("switch", { name: "Memory for s (wrapped)" }).click();
  await page.getByRole("switch", { name: "Memory for s (wrapped)", checked: false }).waitFor();
  expect(await shownFor(await connect(home, ERAS[1], { server }))).toBe("");
});

test("outside any project, the roots name it, and projects of one name are told apart", async () => {
  const { page, home } = await openApp({ servers: {} });
  const dialog = page.getByRole("dialog");
  const name = dialog.getByRole("textbox", { name: "Name" });
  for (const [folder, header] of [
    ["work/app", /Codex in app/],
    ["own/app", /Codex in own\/app/],
  ]) {
    const client = await connect(home, ERAS[0], { cwd: home, capabilities: { roots: {} } });
    client.write({ id: "roots", result: { roots: [{ uri: pathToFileURL(project(home, folder)).href }] } });
    const id = client.start("ask", asking());
    expect(await name.inputValue()).toBe("");
    expect(await dialog.textContent()).toMatch(header);
    await name.fill("Ada");
    await dialog.getByRole("checkbox", { name: /^Remember/ }).check();
    await dialog.getByRole("button", { name: "Submit" }).click();
    await client.reply(id);
    await dialog.waitFor({ state: "detached" });
  }
});

test("a panel is allowed once, for all projects, and an entry of the same name lends no consent", async () => {
  const app = await openApp({ servers: { s: scripted() } });
  await app.rpc({ type: "installPack", path: packFolder("puppet"), replace: false });
  const pack = (await app.snapshot()).packs.packs.at(-1);
  await app.rpc({
    type: "setPackAccess",
    pack: pack.id,
    server: "s",
    identity: pack.servers[0].identity,
    access: "allowed",
  });

  const server = loggedServer(app.home);
  for (const folder of ["alpha", "beta"]) {
    const client = await connect(app.home, ERAS[0], { server, cwd: project(app.home, folder) });
    const id = client.start("ask", asking(SCHEMALESS));
    if (folder === "alpha")
      await app.page.getByRole("dialog").getByRole("button", { name: "Allow", exact: true }).click();
    await (await panelOf(app)).evaluate((result) => void reply(result), accepted(folder));
    expect(echoed(await client.reply(id))).toEqual(accepted(folder));
  }
});

test("each new wrapped server adds its own row to the packs, and the others are not sent again", async () => {
  const app = await openApp({ servers: { s: scripted() } });
  await expect.poll(async () => (await app.snapshot()).packs.packs[0]?.servers).toHaveLength(1);
  const told = [];
  app.subscribe((events) => told.push(...events.filter(({ type }) => type.startsWith("pack"))));
  for (const name of ["one", "two"]) await connect(app.home, ERAS[0], { flags: ["--name", name] });
  await expect.poll(() => told.map(({ rows }) => rows?.[0].server.name)).toEqual(["one", "two"]);

  await goToSettings(app.page, "Panels");
  const rows = app.page.locator(".pack").first().locator(".pack-server select");
  const labels = () => rows.evaluateAll((all) => all.map((select) => select.ariaLabel));
  await expect.poll(labels).toEqual(["Use for s", "Use for two", "Use for one"]);
});

test("the wrapped demo gets its own panels without being asked", async () => {
  const app = await openApp({ servers: {} });
  const client = await connect(app.home, ERAS[0], { server: { command: MIDCALL, args: ["demo"] } });
  client.start("pick_seat");
  expect(await (await panelOf(app)).locator("body").textContent()).toMatch(/seat/i);
});

test.each(ERAS)(
  "Activity has the call with its frames, but no secret variable and no Run again, in %s",
  async (era) => {
    const [key, shown] = ["plain-looking-value", "quoted-in-a-question"];
    const { home, app, client } = await wrapped(era, { env: { SERVICE_API_KEY: key, DB_PASSWORD: shown } });
    expect(textOf(await client.call("environment", { name: "SERVICE_API_KEY" }))).toContain(key);
    const timeline = await app.timeline("environment");
    expect(timeline).toMatchObject({ canRunAgain: false, command: null });
    expect(timeline.call).toMatchObject({
      status: "done",
      startedBy: { name: "Codex", folder: project(home, "alpha") },
    });
    expect(timeline.steps.flatMap(({ frames }) => frames.map(({ outgoing }) => outgoing))).toEqual([true, false]);

    // The person sees the question as it was asked, and may type a secret too.
    const id = client.start("ask", asking({ ...WHO, message: `Use ${shown}?` }));
    const question = await app.question();
    expect(question.message).toBe(`Use ${shown}?`);
    await app.submit(question, { name: key });
    expect(echoed(await client.reply(id))).toEqual(accepted(key));
    const recorded = JSON.stringify([timeline, await app.timeline("ask")]);
    expect(recorded).toContain("••••••••");
    expect([key, shown].filter((secret) => recorded.includes(secret))).toEqual([]);
  },
);

test.for(["light", "dark"])(
  "Settings lists a wrapped server, and its switches take effect, in %s",
  async (colorScheme) => {
    const { page, home, configPath, axeViolations } = await openApp({ servers: {}, colorScheme });
    await goToSettings(page, "AI apps");
    const server = loggedServer(home);
    const client = await connect(home, ERAS[0], { flags: [], server });
    const row = page.getByRole("list", { name: "Servers that run in other apps" }).getByRole("listitem");
    await row.getByText(`Used by Codex in ${project(home, "alpha")}`).waitFor();

    await row.getByText(/^Review before running: 1 of/).click();
    await row.getByRole("combobox", { name: "Review of file_issue" }).selectOption("always");
    await row.getByRole("switch", { name: "Memory for wrapped scripted" }).uncheck();
    await row.getByRole("combobox", { name: "Protocol version of scripted" }).selectOption(ERAS[1]);
    await expect
      .poll(() => JSON.parse(readFileSync(configPath, "utf8")).wrapped)
      .toEqual({ scripted: { review: { file_issue: true }, memory: false, protocol: ERAS[1] } });
    expect(await axeViolations()).toEqual([]);

    const id = client.start("file_issue", { title: "Bug" });
    await page.getByRole("dialog").getByRole("button", { name: "Run" }).click();
    expect(echoed(await client.reply(id)).args).toEqual({ title: "Bug" });
    client.wrapper.child.stdin.end();
    await row.getByText("Not connected now").waitFor();
  },
);
