// The window's frame: the first launch, moving around, reloading, and how every screen holds up.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { EXITING_SERVER, goTo, goToSettings, openTool, RICH_RESULT, runTool, shown } from "./app.steps.mjs";
import { openApp, scripted } from "./harness.mjs";

const QUESTION = { message: "Go on?", requestedSchema: { type: "object", properties: {} } };

const hasFocus = (locator) => expect.poll(() => locator.evaluate((node) => node === document.activeElement)).toBe(true);

describe("the first launch", () => {
  test("two clicks reach the first form", async () => {
    const { page } = await openApp();
    await page.getByRole("button", { name: "Try the demo" }).click();
    await page.getByRole("button", { name: "Run", exact: true }).click();
    await shown(page.getByRole("dialog")).toContain("Japan");
  });

  test("Run is in view in the smallest window", async () => {
    const { page } = await openApp({ viewport: { width: 720, height: 520 } });
    await page.getByRole("button", { name: "Try the demo" }).click();
    const { y, height } = await page.getByRole("button", { name: "Run", exact: true }).boundingBox();
    expect(y + height).toBeLessThan(520);
  });

  test("Enter, twice, reaches the first form", async () => {
    const { page } = await openApp();
    await hasFocus(page.getByRole("button", { name: "Try the demo" }));
    await page.keyboard.press("Enter");
    await hasFocus(page.getByRole("textbox", { name: /^Destination/ }));
    await page.keyboard.press("Enter");
    await shown(page.getByRole("dialog")).toContain("Japan");
  });

  test("adding a server starts in the box to paste into", async () => {
    const { page } = await openApp();
    await page.getByRole("button", { name: "Add a server" }).click();
    await hasFocus(page.getByRole("textbox", { name: "Add a server" }));
  });

  test("the demo is refused, with the reason, while mcp.json is broken", async () => {
    const { page, configPath } = await openApp({ config: "{\n  oops\n}" });
    await page.getByRole("button", { name: "Try the demo" }).click();
    await expect
      .poll(() =>
        page
          .getByRole("alert")
          .filter({ hasText: /line \d/ })
          .count(),
      )
      .toBe(2);
    expect(readFileSync(configPath, "utf8")).toBe("{\n  oops\n}");
  });
});

test("shortcuts switch screens and reach the search", async () => {
  const { page } = await openApp({ servers: { lab: scripted() } });
  const title = page.getByRole("heading", { level: 1 });
  await page.keyboard.press("Control+1");
  await shown(title).toBe("Questions");
  await page.keyboard.press("Control+4");
  await shown(title).toBe("Settings");
  await page.keyboard.press("Control+3");
  await shown(title).toBe("Activity");
  await hasFocus(page.getByRole("combobox", { name: "Search calls" }));
  await page.keyboard.press("Control+k");
  await hasFocus(page.getByRole("combobox", { name: "Search tools" }));
});

test("a reload keeps the screen, the tool, its arguments and its calls", async () => {
  const { page } = await openApp({ servers: { lab: scripted() } });
  const call = await runTool(page, "slow", { steps: "1", stepMs: "1" });
  await shown(call).toContain("finished");
  await goTo(page, "Settings");
  await page.reload();
  await shown(page.getByRole("heading", { level: 1 })).toBe("Settings");
  await goTo(page, "Tools");
  expect(await page.getByRole("textbox", { name: /^steps/ }).inputValue()).toBe("1");
  await shown(call).toContain("finished");
});

test("a question that was put off is counted, and its call leads back to it", async () => {
  const { page } = await openApp({ servers: { lab: scripted() } });
  const call = await runTool(page, "ask", { request: JSON.stringify(QUESTION) });
  await page.getByRole("dialog").getByRole("button", { name: "Later" }).click();
  await page.getByRole("button", { name: "Questions 1 waiting" }).waitFor();
  await shown(call).toContain("Waiting for your answer");
  await call.getByRole("button", { name: "Answer" }).click();
  await shown(page.getByRole("dialog")).toContain("Go on?");
});

test("a syntax error in mcp.json gives its line, the servers go on, and the file is left alone", async () => {
  const { page, configPath } = await openApp({ servers: { lab: scripted() } });
  await openTool(page, "slow");
  const good = readFileSync(configPath, "utf8");
  const broken = good.replace('"lab": {', '"lab" {');
  writeFileSync(configPath, broken);
  const banner = page.getByRole("alert").filter({ hasText: "Correct the file" }).first();
  await shown(banner).toContain("line 3");

  await shown(await runTool(page, "slow", { stepMs: "1" })).toContain("finished");
  await goTo(page, "Settings");
  await page.getByRole("button", { name: "Disable lab" }).click();
  await shown(page.getByRole("listitem", { name: "lab" }).getByRole("alert")).toContain("line 3");
  expect(readFileSync(configPath, "utf8")).toBe(broken);

  writeFileSync(configPath, good);
  await page.getByText("your servers keep running").waitFor({ state: "detached" });
});

test("the browser's menu opens in text boxes only", async () => {
  const { page } = await openApp({ servers: { lab: scripted() } });
  const opensMenu = (locator) =>
    locator.evaluate((node) => node.dispatchEvent(new MouseEvent("contextmenu", { bubbles: true, cancelable: true })));
  expect(await opensMenu(page.getByRole("combobox"))).toBe(true);
  expect(await opensMenu(page.getByRole("main"))).toBe(false);
});

test("a bidi control in a server's name is spelled out", async () => {
  const { page } = await openApp({ servers: { "safe\u202Eknab": scripted() } });
  await shown(page.getByRole("navigation", { name: "Servers" })).toContain("safe⟨U+202E⟩knab");
});

/** Brings up each screen and state in turn, and calls `check` with its name. */
async function tour({ page, configPath }, check) {
  await check("welcome");
  writeFileSync(configPath, JSON.stringify({ mcpServers: { lab: scripted(), broken: EXITING_SERVER } }));
  await page.getByRole("region", { name: "Needs attention" }).waitFor();
  await check("tools");
  await shown(await runTool(page, "slow", { steps: "600", stepMs: "200" })).toContain("Step");
  await check("progress");
  await (await runTool(page, "reply", { result: JSON.stringify(RICH_RESULT) })).getByRole("table").waitFor();
  await check("results");
  await page.getByRole("button", { name: "the manual" }).click();
  await page.getByRole("alertdialog").waitFor();
  await check("link");
  await page.keyboard.press("Escape");
  await page.getByRole("combobox").fill("no such thing");
  await check("no matches");
  await goTo(page, "Questions");
  await check("questions");
  await goTo(page, "Activity");
  await page
    .getByRole("region", { name: "Timeline" })
    .getByText(/^\d+ frames?/)
    .first()
    .click();
  await page.getByRole("figure").first().waitFor();
  await check("activity");
  await page.getByRole("button", { name: "Playground" }).click();
  await page.getByRole("button", { name: "Use an example" }).click();
  await page.getByText("Not ready to send").waitFor();
  await check("playground");
  await goTo(page, "Settings");
  await page.getByRole("button", { name: "Edit lab" }).click();
  await page.getByRole("button", { name: "Add variable" }).click();
  await page.getByRole("textbox", { name: "Add a server" }).fill("MODE=fast some-server --stdio");
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByRole("region", { name: "Approval" }).waitFor();
  await check("settings");
  for (const [name, content] of [
    ["AI apps", "Copy entry"],
    ["Panels", "Install"],
    ["Memory", "Forget everything"],
    ["Log", "Copy log"],
  ]) {
    await goToSettings(page, name);
    await page.getByRole("button", { name: content }).waitFor();
    await check(name);
  }
}

test.for(["light", "dark"])("no screen has an axe violation in %s", async (colorScheme) => {
  const app = await openApp({ colorScheme });
  await tour(app, async (screen) => expect(await app.axeViolations(), screen).toEqual([]));
});

test.for([
  ["the smallest window", { width: 720, height: 520 }],
  ["the smallest window at 200% zoom", { width: 360, height: 260 }],
])("nothing scrolls sideways in %s", async ([, viewport]) => {
  const app = await openApp({ viewport });
  const tooWide = () =>
    [...document.querySelectorAll("body, body *:not(input, textarea)")]
      .filter((node) => node === document.body || getComputedStyle(node).overflowX === "auto")
      .filter((node) => node.scrollWidth > node.clientWidth)
      .map((node) => node.className);
  await tour(app, async (screen) => expect(await app.page.evaluate(tooWide), screen).toEqual([]));
});
