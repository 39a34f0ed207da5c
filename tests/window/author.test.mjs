// An author's loop of edit, run and look, in the real window with real FastMCP.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./harness/app.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { expectText, questionReady } from "./harness/steps.mjs";

const SERVER = `from fastmcp import Context, FastMCP

mcp = FastMCP("shipper")
REGIONS = {"eu": "Frankfurt"}


@mcp.tool
async def ship(ctx: Context, app: str) -> str:
    region = await ctx.elicit("Which region?", response_type=str)
    await ctx.info(f"Shipping {app}")
    note = await ctx.elicit("Any release note?", response_type=str)
    return f"{app} is in {REGIONS[region.data]}: {note.data}"


mcp.run(show_banner=False)
`;

test("a bug is found from its traceback, and its fix is picked up with no click", async () => {
  const desktop = await startDesktop();
  const folder = join(desktop.home, "shipper");
  mkdirSync(folder);
  const save = (text) => {
    writeFileSync(join(folder, "server.py.tmp"), text);
    renameSync(join(folder, "server.py.tmp"), join(folder, "server.py"));
  };
  save(SERVER);
  const { command } = JSON.parse(readFileSync(join(ROOT, "target/test-tools/servers.json"))).fastmcp4_server;
  const env = { FASTMCP_CHECK_FOR_UPDATES: "off", FASTMCP_TELEMETRY_MODE: "off" };
  const shipper = { command, args: ["server.py"], cwd: folder, env, protocol: "2025-11-25" };
  const app = await desktop.launch({ servers: { shipper } });
  const { page } = app;
  const answer = async (question, text) => {
    await expectText(app, question);
    await questionReady(app);
    await page.click("textbox", "Value");
    await app.type(text);
  };

  await page.click("option", "Ship");
  await page.click("switch", "Restart when its files change");
  await expectText(app, `Watching *.py in ${folder} and its subfolders.`);
  await page.click("textbox", "app");
  await app.type("shop");
  await page.click("button", /^Run$/);
  await answer("Which region?", "EU");
  await app.press("Return");
  await answer("Any release note?", "First");
  await app.press("Return");

  await page.click("button", "Show in Activity");
  await expectText(app, "KeyError: 'EU'");
  expect(await (await page.focused()).text()).toMatch(/^The tool reported an error.*❱ 12 │ {3}return/s);
  await app.screenshot("author-traceback");
  await app.press("ctrl+2");
  await page.click("button", "Log of shipper");
  await expectText(app, "Shipping shop");

  const fixed = SERVER.replace("region.data]", "region.data.lower()]").replace(
    "app: str",
    "app: str, dry: bool = False",
  );
  save(fixed.replace("lower()", "lower("));
  await expectText(app, "SyntaxError");
  await app.screenshot("author-syntax-error");
  save(fixed);
  await expectText(app, "dry");
  expect(await (await page.find("textbox", "app")).property("value")).toBe("shop");

  await page.click("button", /^Run$/);
  await answer("Which region?", "EU");
  await app.press("F5");
  await expectText(app, "is no longer waiting for an answer");
  await app.screenshot("author-restarted");
  await page.click("button", /^Run$/);
  await expectText(app, "Which region?");
  expect(await (await page.find("textbox", "Value")).property("value")).toBe("EU");
  await questionReady(app);
  await page.click("button", "Submit");
  await answer("Any release note?", "Second");
  await app.press("Return");
  await expectText(app, "shop is in Frankfurt: Second");
  await app.screenshot("author-log");
});
