// Connecting an AI app's servers.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { goToSettings, shown } from "./app.steps.mjs";
import { scripted, scriptedOverHttp } from "./harness.mjs";
import { openWith } from "./import.support.mjs";
import { startKeyring } from "./keyring.support.mjs";

test("the first screen leads to an app's servers, the ticked ones are connected, and Undo restores it", async () => {
  const url = await scriptedOverHttp();
  const mcpServers = { lab: scripted(), left: { command: "left" }, tracker: { url }, live: { url: "wss://a.example" } };
  const original = `// Mine.\n${JSON.stringify({ mcpServers }, null, 2)}\n`;
  const { page, home, button, row, saved, axeViolations } = await openWith({ ".cursor/mcp.json": original });
  const file = join(home, ".cursor/mcp.json");
  const tick = (name) => page.getByRole("checkbox", { name: new RegExp(`^${name}`) });
  await button("Connect an AI app").click();
  await expect.poll(() => page.evaluate(() => document.activeElement.textContent)).toBe("Connect an AI app");
  await button("Connect").click();
  await shown(row("Cursor").getByRole("figure")).toMatch(/\+\s+"wrap",.*"left".*"gateway", "--server", "tracker"/s);
  expect([await tick("live").isDisabled(), await tick("midcall").isChecked()]).toEqual([true, false]);
  await tick("left").press("Space");
  await shown(row("Cursor").getByRole("figure")).not.toContain('"--", "left"');
  expect(await tick("left").evaluate((box) => box === document.activeElement)).toBe(true);
  expect(await axeViolations()).toEqual([]);

  const edited = original.replace("Mine", "Still mine");
  writeFileSync(file, edited);
  await button("Apply").click();
  await shown(row("Cursor").getByRole("alert")).toContain("changed after this preview");
  expect([readFileSync(file, "utf8"), saved()]).toEqual([edited, {}]);

  await button("Check again").click();
  await button("Apply").click();
  await shown(row("Cursor")).toMatch(/Uses Midcall.*Restart Cursor.*mcp\.json\.midcall-1\.bak/s);
  const [comment, ...json] = readFileSync(file, "utf8").split("\n");
  const { lab, left } = JSON.parse(json.join("")).mcpServers;
  expect([comment, left, saved()]).toEqual(["// Still mine.", mcpServers.left, { tracker: { url } }]);
  expect(lab.args).toEqual(["wrap", "--name", "lab", "--", process.execPath, ...scripted().args]);

  await page.reload();
  await button("Change").click();
  await shown(row("Cursor")).toContain("There is nothing to change");
  await button("Cancel").click();
  await button("Undo").click();
  await shown(row("Cursor")).toContain("as they were");
  expect(readFileSync(file, "utf8")).toBe(edited);
});

test("a diff masks a token in a one-string command, and a backup that outlasts Undo can be deleted", async () => {
  const mcpServers = { lab: { command: "npx lab --access-token=made-up-token --key 'made-up 77'" } };
  const { page, home, button, row, axeViolations } = await openWith({ ".cursor/mcp.json": { mcpServers } });
  const file = join(home, ".cursor/mcp.json");
  await goToSettings(page, "AI apps");
  await button("Connect").click();
  await shown(row("Cursor").getByRole("figure")).toContain("--access-token=••••••••");
  await shown(row("Cursor")).not.toContain("made-up");
  await button("Apply").click();
  await shown(row("Cursor")).toContain("Uses Midcall");
  writeFileSync(file, `// Later.\n${readFileSync(file, "utf8")}`);
  await button("Undo").click();
  await shown(row("Cursor")).toContain("later edits are kept");

  await page.reload();
  await shown(row("Cursor")).toMatch(/Undo left a backup.*midcall-1\.bak/s);
  expect(await axeViolations()).toEqual([]);
  await button(`Delete ${file}.midcall-1.bak`).click();
  await shown(row("Cursor")).toContain("The backup is deleted");
  expect(readdirSync(join(home, ".cursor"))).toEqual(["mcp.json"]);
});

test("with nothing to connect and nothing offered, it says what to do next", async () => {
  const { page, button, row } = await openWith({ ".cursor/mcp.json": "{}" }, { servers: { lab: scripted() } });
  await goToSettings(page, "AI apps");
  await button("Connect").click();
  await shown(row("Cursor")).toContain("Cursor has no servers yet. Add one there");
  expect(await button("Apply").count()).toBe(0);
  await page.getByRole("checkbox", { name: /^midcall/ }).check();
  await button("Apply").click();
  await shown(row("Cursor")).toContain("gets no tools from Midcall yet. Switch a server on below");
  await shown(row("Cursor")).not.toContain("Uses Midcall");

  await page.getByRole("list", { name: "Servers offered to AI apps" }).getByRole("switch").click();
  await shown(row("Cursor")).toContain("Uses Midcall");
  await shown(row("Cursor")).not.toContain("gets no tools");
});

test("a remote server's token moves to the keyring, one for each account", async () => {
  const [keyring, url] = [await startKeyring(), await scriptedOverHttp()];
  const { home, rpc, saved, configPath } = await openWith({}, { env: keyring.env });
  const file = join(home, ".claude.json");
  const projects = {};
  const servers = [];
  for (const [folder, token] of [
    ["/alpha", "made-up-one"],
    ["/beta", "made-up-two"],
    ["/gamma", "made-up-two"],
  ]) {
    projects[folder] = {
      mcpServers: { tracker: { type: "http", url, headers: { Authorization: `Bearer ${token}` } } },
    };
    writeFileSync(file, JSON.stringify({ projects }));
    const { id } = await rpc({ type: "previewConnect", app: "Claude Code", wishes: { folders: [], ticks: {} } });
    await rpc({ type: "connectApp", id });
    Object.assign(projects, JSON.parse(readFileSync(file, "utf8")).projects);
    servers.push(projects[folder].mcpServers.tracker.args.at(-1));
  }
  expect([servers, Object.keys(saved())]).toEqual([
    ["tracker", "tracker-2", "tracker-2"],
    ["tracker", "tracker-2"],
  ]);
  expect(readFileSync(file, "utf8") + readFileSync(configPath, "utf8")).not.toContain("made-up");
});
