// Settings > AI apps.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { goToSettings } from "./app.steps.mjs";
import { nodeServer, openApp } from "./harness.mjs";

const TRACKER = nodeServer("tracker.mjs");

async function openAgents(servers, options) {
  const app = await openApp({ servers, ...options });
  await goToSettings(app.page, "AI apps");
  const section = app.page.getByRole("region", { name: "AI apps" });
  const entry = () => JSON.parse(readFileSync(app.configPath, "utf8")).mcpServers.tracker;
  return { ...app, section, entry, offer: section.getByRole("switch", { name: "Offer tracker" }) };
}

test("the copied entry connects a client, which is listed and sees a server only while it is offered", async () => {
  const { page, section, offer } = await openAgents({ tracker: TRACKER });
  await section.getByRole("button", { name: "Copy entry" }).click();
  await section.getByRole("button", { name: "Copied entry" }).waitFor();
  const copied = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  const agent = await connectAgent(copied.mcpServers.midcall);
  expect(await agent.tools()).not.toContain("tracker__create_issue");
  const clients = section.getByRole("list", { name: "Apps using the gateway now" });
  expect(await clients.textContent()).toMatch(/^Cursor1\.2\.3Protocol 2025-11-25/);

  await offer.check();
  await agent.listed("tracker__create_issue");
  await offer.uncheck();
  await expect.poll(agent.tools).not.toContain("tracker__create_issue");
  await agent.close();
  await clients.waitFor({ state: "detached" });
});

test.for(["light", "dark"])("a tool's review, first arguments and prompts are saved, in %s", async (colorScheme) => {
  const { page, section, entry, axeViolations } = await openAgents(
    { tracker: { ...TRACKER, gateway: true } },
    { colorScheme },
  );
  await section.getByText("Review before running: 1 of 2 tools").click();
  const setting = (tool) => section.getByRole("combobox", { name: `Review of ${tool}` });
  expect(await setting("delete_all").locator(":checked").textContent()).toBe("Default (review)");

  await setting("create_issue").selectOption("Always review");
  await section.getByRole("checkbox", { name: "body" }).check();
  await section.getByRole("checkbox", { name: "title" }).check();
  await section.getByRole("textbox", { name: "Prompt for title" }).fill("Is it clear?");
  await page.keyboard.press("Enter");
  await setting("delete_all").selectOption("Never review");
  await expect
    .poll(() => entry().review)
    .toEqual({ create_issue: ["body", { title: "Is it clear?" }], delete_all: false });
  expect(await axeViolations()).toEqual([]);

  await setting("create_issue").selectOption("default");
  await setting("delete_all").selectOption("default");
  await expect.poll(() => entry().review).toBeUndefined();
});

test("an outside edit shows, and a change that cannot be saved is taken back with the reason", async () => {
  const { section, offer, configPath } = await openAgents({ tracker: TRACKER });
  await offer.waitFor();
  writeFileSync(configPath, JSON.stringify({ mcpServers: { tracker: { ...TRACKER, gateway: true, review: 7 } } }));
  await section.getByRole("alert").getByText('"review" must be an object').waitFor();
  expect(await offer.isChecked()).toBe(true);

  writeFileSync(configPath, "{ broken");
  await offer.click();
  await section
    .getByRole("alert")
    .getByText(/line 1/)
    .waitFor();
  await expect.poll(() => offer.isChecked()).toBe(true);
});

test("the demo's create_issue is reviewed as soon as the demo is offered", async () => {
  const { page, section, rpc, home } = await openAgents({});
  await section.getByText("You have no servers yet").waitFor();
  await rpc({ type: "addDemo" });
  await section.getByRole("switch", { name: "Offer demo" }).check();
  const agent = await connectAgent({ env: { MIDCALL_HOME: home } });
  await agent.listed("demo__create_issue");
  const result = agent.call("demo__create_issue", { owner: "acme", repo: "site", title: "Typo", body: "On page 2" });

  const dialog = page.getByRole("dialog", { name: "Midcall: review this call" });
  await dialog.getByRole("textbox", { name: "Title" }).fill("Fix a typo");
  expect(await dialog.getByRole("listitem").allTextContents()).toEqual(["Owner: acme", "Repo: site"]);
  await dialog.getByRole("button", { name: "Run", disabled: false }).click();
  expect((await result).structuredContent).toMatchObject({ number: 1, title: "Fix a typo", body: "On page 2" });
});

test("each app's project is shown, and why a server does not start in one", async () => {
  const { section, home, axeViolations } = await openAgents({ notes: { command: "node", args: ["notes.mjs"] } });
  const [alpha, beta] = ["alpha", "beta"].map((name) => mkdirSync(join(home, name), { recursive: true }));
  writeFileSync(join(alpha, "notes.mjs"), readFileSync(nodeServer("fixed.mjs").args[0]));
  const entry = { args: ["gateway", "--server", "notes"], env: { MIDCALL_HOME: home } };
  await connectAgent({ ...entry, name: "codex-mcp-client", cwd: alpha });
  await connectAgent({ ...entry, name: "gemini-cli-mcp-client", cwd: beta });

  const rows = (name) => () => section.getByRole("list", { name }).getByRole("listitem").allTextContents();
  await expect
    .poll(rows("Apps using the gateway now"))
    .toEqual([expect.stringMatching(/^Codex.*Uses notes in .*alpha$/), expect.stringMatching(/^Gemini CLI.*beta$/)]);
  await expect
    .poll(rows("Folders that notes runs in"))
    .toEqual([`In ${alpha}Connected`, expect.stringContaining(`${beta}FailedThe server exited with status 1.`)]);
  await section.getByText("Review before running: 0 of 2 tools").waitFor();
  expect(await axeViolations()).toEqual([]);
});
