// Follows "Writing a tool that asks" in the real window, with the page's own code and real FastMCP.
import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./harness/app.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { chooseInDialog, expectText, questionReady } from "./harness/steps.mjs";

const PAGE = readFileSync(join(ROOT, "docs/writing-a-tool.md"), "utf8");
const [, SERVER, ADD, RUN_TEST] = [...PAGE.matchAll(/^```\w+\n(.*?)^```$/gms)].map(([, code]) => code);
const OFFLINE = { FASTMCP_CHECK_FOR_UPDATES: "off", FASTMCP_TELEMETRY_MODE: "off" };

function edited(text, before, after) {
  const result = text.replace(before, after);
  expect(result).not.toBe(text);
  return result;
}

test("a bug is found from its traceback, its fix needs no click, and the saved test misses a question", async () => {
  const desktop = await startDesktop();
  const folder = join(desktop.home, "deployer");
  mkdirSync(folder);
  symlinkSync(join(ROOT, "target/test-tools/fastmcp4_server"), join(folder, ".venv"));
  const save = (text) => {
    writeFileSync(join(folder, "server.py.tmp"), text);
    renameSync(join(folder, "server.py.tmp"), join(folder, "server.py"));
  };
  const shell = async (script) => {
    const PATH = `${join(ROOT, "target/debug")}:${desktop.env.PATH}`;
    const env = { ...OFFLINE, PATH, MIDCALL_HOME: join(desktop.folder, "profile") };
    const program = desktop.spawn("sh", ["-c", `cd deployer\n${script}`], env);
    const { code } = await program.ended();
    return `${code} ${program.stdout}${program.stderr}`;
  };
  save(SERVER);
  expect(await shell(ADD)).toMatch(/^0 /);
  const app = await desktop.launch({ env: OFFLINE });
  const { page } = app;
  const press = async (name) => {
    await questionReady(app);
    await page.click("button", name);
  };
  const runAndChoose = async () => {
    await page.click("button", /^Run$/);
    await questionReady(app);
    await page.click("radio", "production");
    await page.click("textbox", "Note");
    await app.type("Friday");
  };
  const submitAndConfirm = async () => {
    await press("Submit");
    await expectText(app, "Deploy shop to production?");
    await press("Yes");
  };

  await page.click("option", "Deploy");
  await page.click("switch", "Restart when its files change");
  await expectText(app, `Watching *.py in ${folder} and its subfolders.`);
  await page.click("textbox", "app");
  await app.type("shop");
  await runAndChoose();
  await submitAndConfirm();
  await page.click("button", "Show in Activity");
  await expectText(app, "KeyError: 'production'");
  expect(await (await page.focused()).text()).toMatch(/^The tool reported an error.*❱ \d+ │ {3}return/s);
  await app.screenshot("author-traceback");
  await app.press("ctrl+2");
  await page.click("button", "Log of deployer");
  await expectText(app, "KeyError");

  // Beyond the page: a slip on the way, a new argument, and a restart under a half-given answer.
  const fixed = edited(edited(SERVER, '"prod"', '"production"'), "app: str", "app: str, dry: bool = False");
  save(edited(fixed, "mcp.run(", "mcp.run(("));
  await expectText(app, "SyntaxError");
  await app.screenshot("author-syntax-error");
  save(fixed);
  await expectText(app, "dry");
  expect(await (await page.find("textbox", "app")).property("value")).toBe("shop");
  await runAndChoose();
  await app.press("F5");
  await expectText(app, "is no longer waiting for an answer");
  await page.click("button", "Run again");
  await expectText(app, "Where should shop go?");
  expect(await (await page.find("textbox", "Note")).property("value")).toBe("Friday");
  await submitAndConfirm();
  await expectText(app, "shop is live on www.example.com.");
  await app.screenshot("author-log");

  await app.press("ctrl+3");
  await page.click("option", /Deploy/);
  await page.click("button", "Save as test");
  await chooseInDialog(app, "Save as test", join(folder, "test-deploy.sh"));
  await expectText(app, "test-deploy.sh");
  await app.stop();
  expect(await shell(RUN_TEST)).toMatch(/^0 shop is live/);
  save(edited(fixed, /^ {4}sure = .*\n.*\n.*\n/m, ""));
  expect(await shell(RUN_TEST)).toMatch(/^4 shop is live/);
  save(edited(fixed, /^ {4}plan = .*\n.*\n.*\n/m, "").replaceAll("plan.data.stage", "'production'"));
  expect(await shell(RUN_TEST)).toMatch(/^4 .*Where should shop go/s);
});
