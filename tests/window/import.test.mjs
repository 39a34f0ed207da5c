// Bringing servers in, by mouse and keyboard in the real window.
import { fileURLToPath } from "node:url";
import { test } from "vitest";
import { bundle, sample, startRegistry } from "../ui/install.support.mjs";
import { startDesktop } from "./harness/desktop.mjs";
import { scripted } from "./harness/servers.mjs";
import { expectText } from "./harness/steps.mjs";

const DRAG_SOURCE = fileURLToPath(new URL("harness/drag_source.py", import.meta.url));

async function dragIn({ desktop, window: target, page }, file) {
  const source = desktop.spawn("/usr/bin/python3", [DRAG_SOURCE, file]);
  const xdotool = (...words) => desktop.run("xdotool", words.join(" ").split(" "));
  await source.firstLine();
  const from = await xdotool("search --onlyvisible --name drag-source");
  await xdotool("windowmove --sync", from, "0 0");
  await page.evaluate(() => addEventListener("dragover", () => Object.assign(window, { isDraggedOver: true })));
  await xdotool("mousemove --window", from, "50 50 mousedown 1");
  // The two windows talk only while the pointer moves.
  let moves = 0;
  await source.until("the page to take the drag", async () => {
    await xdotool("mousemove --window", target, 500 + (moves++ % 2), 30);
    return source.stdout.includes("accepted") && page.evaluate(() => window.isDraggedOver);
  });
  await xdotool("mouseup 1");
}

test.for(["light", "dark"])("another app's servers are imported (%s)", async (theme) => {
  const desktop = await startDesktop({ theme });
  const live = { type: "ws", url: "wss://chat.example" };
  desktop.write("home/.cursor/mcp.json", JSON.stringify({ mcpServers: { lab: scripted(), live } }, null, 2));
  const app = await desktop.launch();
  await app.page.click("button", "Import from another app");
  await expectText(app, "Skipped live");
  await app.screenshot(`import-${theme}`);
  await app.page.click("button", "Continue");
  await app.page.click("button", "Approve and add");
  await expectText(app, "Protocol 2026-07-28");
});

test.for(["light", "dark"])(
  "the registry is searched, and a dragged bundle asks for its settings (%s)",
  async (theme) => {
    const registry = await startRegistry([sample("server.json")]);
    const desktop = await startDesktop({ theme });
    desktop.write("profile/mcp.json", JSON.stringify({ registry: { url: registry.url } }));
    const app = await desktop.launch();
    await app.page.click("button", "Settings");
    await expectText(app, "MCP registry");
    await app.page.evaluate(() => {
      [...document.querySelectorAll("summary")].find((one) => one.textContent.includes("MCP registry")).click();
    });
    await app.page.click("textbox", "Search the registry");
    await app.type("example");
    await app.press("Return");
    await expectText(app, "Weather");
    await app.screenshot(`registry-${theme}`);

    await dragIn(app, desktop.write("my notes.mcpb", bundle()));
    await expectText(app, "Access key");
    await app.screenshot(`bundle-${theme}`);
  },
);
