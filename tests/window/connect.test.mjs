// Connecting an AI app and one of its projects, in the real window.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startDesktop } from "./harness/desktop.mjs";
import { chooseInDialog, expectText, forFolderDialogs } from "./harness/steps.mjs";

const CODEX = `# Commits for me.
[mcp_servers.git]
command = "uvx"
args = ["mcp-server-git", "--repository", "."]

[mcp_servers.tracker]
url = "http://127.0.0.1:1/mcp"
enabled = false
`;
const SHARED = '[mcp_servers.stock]\ncommand = "node"\nargs = ["src/stock.js"]\n';

test.for(["light", "dark"])("a chosen project's file starts unticked when git tracks it (%s)", async (theme) => {
  const desktop = await startDesktop({ theme });
  const user = desktop.write("home/.codex/config.toml", CODEX);
  const shared = desktop.write("home/shop/.codex/config.toml", SHARED);
  desktop.write("home/shop/src/stock.js", "");
  const shop = join(desktop.home, "shop");
  await desktop.run("git", ["-C", shop, "init"]);
  await desktop.run("git", ["-C", shop, "add", "."]);
  const app = await desktop.launch({ env: forFolderDialogs(desktop) });
  await app.screenshot(`welcome-${theme}`);
  await app.page.click("button", "Connect an AI app");
  await app.page.click("button", /^Connect$/);
  await app.page.click("button", "Add a project folder");
  await chooseInDialog(app, "Choose a project folder", `${shop}/`);
  await expectText(app, "shared through git");
  await (await app.page.find("heading", "Which servers")).evaluate((heading) => heading.closest("li").scrollIntoView());
  await app.screenshot(`connect-${theme}`);

  await app.page.click("button", "Apply");
  await expectText(app, "Uses Midcall");
  await app.screenshot(`connected-${theme}`);
  expect(readFileSync(user, "utf8")).toContain('args = ["wrap", "--name", "git", "--", "uvx", "mcp-server-git",');
  expect(readFileSync(shared, "utf8")).toBe(SHARED);
});
