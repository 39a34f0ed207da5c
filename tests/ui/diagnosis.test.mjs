// Settings says at which step a connection failed, and can change what that takes.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { deployGuarded } from "../servers/authority.mjs";
import { deploy, failure, tool } from "../servers/deployment.mjs";
import { EXITING_SERVER, goTo, shown } from "./app.steps.mjs";
import { openApp } from "./harness.mjs";
import { filesHolding, startKeyring } from "./keyring.support.mjs";

async function openSettings(servers, options) {
  const app = await openApp({ servers, ...options });
  await goTo(app.page, "Settings");
  const row = (name) => app.page.getByRole("listitem", { name, exact: true });
  const steps = (name) => row(name).getByRole("list", { name: "Connection steps" }).getByRole("listitem");
  const read = (items) => items.map((item) => `${item.children[1].textContent}: ${item.children[0].ariaLabel}`);
  return {
    ...app,
    row,
    steps: (name) => expect.poll(() => steps(name).evaluateAll(read)),
    button: (name) => app.page.getByRole("button", { name, exact: true }),
    field: (name) => app.page.getByLabel(name, { exact: true }),
    saved: (name) => JSON.parse(readFileSync(app.configPath, "utf8")).mcpServers[name],
  };
}

test("each failure stands at its step, with what to try, and a server that works shows no steps", async () => {
  const at = async (quirks) => ({ url: (await deploy(quirks)).url });
  const app = await openSettings({
    wrong: await at({ door: () => [404] }),
    old: await at({
      door: ({ rpc }) => rpc === "initialize" && [200, failure(-32602, "Unsupported protocol version")],
    }),
    keyed: { ...(await at({ door: () => [401] })), headers: { Authorization: "Bearer old" } },
    unlisted: await at({ door: ({ rpc }) => rpc === "tools/list" && [500, "No database"] }),
    careless: await at({ results: { "tools/list": () => ({ tools: [tool("a"), tool("a", { title: "Other" })] }) } }),
    exits: EXITING_SERVER,
    fine: await at(),
  });
  const [later, titles] = ["Not passed yet", ["Address", "Protocol version", "Sign-in", "Lists"]];
  const rows = [
    ["wrong", ["Failed", later, later, later], /HTTP 404.*often ends in \/mcp/s],
    ["old", ["Passed", "Failed", later, later], /Unsupported protocol version.*choose the protocol version/s],
    ["keyed", ["Passed", later, "Failed", later], /HTTP 401.*check its headers/s],
    ["unlisted", ["Passed", "Passed", "Passed", "Failed"], /No database.*Restart the server/s],
    ["careless", ["Passed", "Passed", "Passed", "Partly failed"], /The tool a is left out.*same name/s],
  ];
  for (const [name, outcomes, text] of rows) {
    await app.steps(name).toEqual(outcomes.map((outcome, index) => `${titles[index]}: ${outcome}`));
    await shown(app.row(name)).toMatch(text);
  }
  await app.steps("exits").toEqual(["Command: Failed", `Protocol version: ${later}`, `Lists: ${later}`]);
  await shown(app.row("fine")).toContain("2 tools");
  await app.steps("fine").toEqual([]);
  expect(await app.axeViolations()).toEqual([]);
});

test("a check that stops a sign-in offers its one setting, in the row and in the dialog", async () => {
  const site = await deployGuarded({
    metadata: () => ({ code_challenge_methods_supported: undefined }),
    authorize: ({ resource }) => resource && { error: "invalid_target" },
  });
  const app = await openSettings({ work: { url: site.url }, other: { url: site.url } });
  const dialog = app.page.getByRole("dialog");
  async function visit(count) {
    await dialog.getByRole("button", { name: "Sign in", exact: true }).click();
    await expect.poll(app.openedLinks).toHaveLength(count);
    await fetch(app.openedLinks().at(-1));
  }
  await app.row("work").getByRole("button", { name: "Assume PKCE" }).click();
  await visit(1);
  await shown(dialog).toContain('"resource": false');
  expect(await app.axeViolations()).toEqual([]);
  await dialog.getByRole("button", { name: "Leave the resource out" }).click();
  await shown(dialog).not.toContain("invalid_target");
  await visit(2);
  await shown(app.row("work")).toContain("2 tools");
  expect([app.saved("work").oauth, app.saved("other").oauth]).toEqual([
    { assumePkce: true, resource: false },
    undefined,
  ]);
  await app.steps("work").toEqual([]);
});

test("the editor sets every key of a sign-in, corrects a wrong one, and puts a new secret in the keyring", async () => {
  const [site, keyring] = [await deploy(), await startKeyring()];
  const oauth = { note: "mine", scopes: "read", redirectUri: "https://app.example/cb" };
  const app = await openSettings({ s: { url: site.url, oauth } }, { env: keyring.env });
  await shown(app.row("s")).toContain('"redirectUri" must be');
  await app.button("Edit s").click();
  const typed = {
    "Client ID": "desk",
    "Client secret": "planted-client-secret",
    Scopes: "read  write",
    "Client metadata document": "https://app.example/client.json",
    "Extra parameters": "access_type=offline\naudience = a=b",
    "Trusted issuer": "https://id.example",
    Resource: "api://notes",
    Port: "7777",
  };
  for (const [label, text] of Object.entries(typed)) await app.field(label).fill(text);
  await app.page.getByRole("checkbox", { name: /^Assume that/ }).check();
  await app.field("Protocol").selectOption("2025-03-26");
  await app.button("Save").click();
  await expect.poll(() => app.field("Redirect URI").getAttribute("aria-invalid")).toBe("true");
  expect([app.saved("s").oauth, await app.axeViolations()]).toEqual([oauth, []]);

  await app.field("Redirect URI").fill("http://localhost/cb");
  await app.button("Save").click();
  await shown(app.row("s")).toContain("Protocol 2025-03-26");
  expect(app.saved("s").oauth).toEqual({
    note: "mine",
    scopes: ["read", "write"],
    redirectUri: "http://localhost/cb",
    clientId: "desk",
    clientSecret: expect.stringMatching(/^\$\{secret:/),
    clientMetadataUrl: "https://app.example/client.json",
    callbackPort: 7777,
    params: { access_type: "offline", audience: "a=b" },
    assumePkce: true,
    issuer: "https://id.example",
    resource: "api://notes",
  });
  expect([keyring.valuesOf(app.home), filesHolding(app.home, "planted")]).toEqual([["planted-client-secret"], []]);

  await app.button("Edit s").click();
  await app.page.getByRole("checkbox", { name: /^Never sign in/ }).check();
  await app.button("Save").click();
  await expect.poll(() => [app.saved("s").oauth, keyring.valuesOf(app.home)]).toEqual([false, []]);
});
