import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bundledFiles, TARGET } from "../../ui/sdk/examples/bundled.mjs";
import { bundle } from "../../ui/sdk/src/bundle.mjs";
import { openWithPack, panelOf } from "./panel.support.mjs";
import { openPanel, SDK } from "./sdk.support.mjs";

const committed = (name) => readFileSync(new URL(name, TARGET), "utf8").replaceAll("\r\n", "\n");

async function example(folder, source, sample, look) {
  const panel = await openPanel(source ? await bundle(SDK + folder, source) : committed("panel.html"), look);
  const params = JSON.parse(readFileSync(`${SDK}${folder}/samples/${sample}.json`, "utf8"));
  await panel.ask(params);
  await panel.frame.getByRole("button").first().waitFor();
  // As the dialog does.
  await panel.page.locator("iframe").focus();
  await expect.poll(() => panel.frame.locator("[data-autofocus]:focus").count()).toBe(1);
  return {
    ...panel,
    params,
    async press(...keys) {
      for (const key of keys) await panel.page.keyboard.press(key);
    },
    /** The panel shows `text`, fits its frame and satisfies axe. */
    async shows(text) {
      await panel.frame.getByText(text).waitFor();
      expect(await panel.axeViolations()).toEqual([]);
      expect(await panel.frame.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(
        0,
      );
    },
  };
}

test("the seat map in the binary is built from today's source (else run `npm run bundled` in ui/)", async () => {
  for (const [name, text] of Object.entries(await bundledFiles())) expect(committed(name) === text, name).toBe(true);
});

describe.each([
  { theme: "light", width: 544 },
  { theme: "dark", width: 544 },
  { theme: "light", width: 320 },
])("by keyboard, in $theme at $width px", (look) => {
  test.each([
    ["as bundled", undefined],
    ["on React", "src/panel.tsx"],
  ])("the seat map %s steps over taken seats", async (_, source) => {
    const { frame, press, shows, next, ask, params } = await example("examples/seat-map", source, "short-haul", look);
    await shows("No seat picked");
    // 1B and 1C are taken.
    await press("ArrowUp", "ArrowRight");
    await frame.getByRole("radio", { name: "2D, Aisle, Extra legroom, €24.00", checked: true }).waitFor();
    await shows("Take seat 2D");
    await press("Enter");
    expect((await next()).result).toEqual({ action: "accept", content: { seat: "2D" } });
    await ask(params, [{ field: "seat", message: "Pick another." }]);
    await shows("Pick another.");
    await frame.getByRole("radio", { name: /^12F/ }).click();
    await press("Tab", "Enter");
    expect((await next()).result.content).toEqual({ seat: "12F" });
    await ask({ ...params, _meta: { handlerType: params._meta.handlerType } });
    expect((await next()).error.message).toContain("midcall-seats/cabin");
  });

  test("the account connection goes on only once its link is opened", async () => {
    const panel = await example("examples/connect-account", "src/panel.tsx", "first-time", look);
    const { press, shows, serve, next } = panel;
    await press("Space");
    await shows("Choose what it may do");
    await press("Tab", "Tab", "Enter");
    await shows("Approve it in your browser");
    await press("Enter");
    await serve("ui/open-link", { result: { isError: true } });
    await shows("The page was not opened");
    await press("Enter");
    expect(await serve("ui/open-link", { result: {} })).toEqual({
      url: "https://calendar.example/connect?scope=read+write",
    });
    await shows("Enter the code");
    await press(..."123 45", "Enter");
    await shows("The code has six digits.");
    await press("6", "Enter");
    expect((await next()).result.content).toEqual({ permissions: ["read", "write"], code: "123456" });
  });

  test("the file picker lists each path once, as text", async () => {
    const panel = await example("examples/attach-files", "src/panel.ts", "receipts", look);
    const { frame, press, shows, serve, next, ask, params } = panel;
    const paths = ["/home/me/Receipts/<b>Hotel.pdf", "C:\\Users\\me\\Taxi.png", "/home/me/Receipts/Train.pdf"];
    await shows("0 of at most 3");
    await press("Enter");
    const options = await serve("midcall/pick-file", { result: { paths: [...paths, paths[0]] } });
    expect(options).toMatchObject({ multiple: true, filters: params._meta["midcall-files/filters"] });
    await shows("<b>Hotel.pdf");
    await press("Tab", "Tab", "Enter", "Tab", "Enter");
    expect((await next()).result.content).toEqual({ paths: [paths[0], paths[2]] });
    await ask(params, [{ field: "paths", message: "Too many." }]);
    await shows("Too many.");
    expect(await frame.getByRole("listitem").count()).toBe(2);
  });
});

test.each(["2025-11-25", "2026-07-28"])(
  "the demo takes only its page's code for the account, in %s",
  async (protocol) => {
    const path = `${SDK}examples/connect-account`;
    execFileSync(process.execPath, [`${SDK}src/midcall-bundle.mjs`, "src/panel.tsx"], { cwd: path });
    const app = await openWithPack({ path, servers: { demo: { command: "midcall", args: ["demo"], protocol } } });
    const call = await app.startTool("demo", "connect_account");
    let frame = await panelOf(app);
    await frame.getByRole("checkbox", { name: /Send invitations/ }).check();
    await frame.getByRole("button", { name: "Continue" }).click();
    await frame.getByRole("button", { name: "Open Demo Calendar" }).click();
    await app.button("Open in browser").click();
    await expect.poll(app.openedLinks).toHaveLength(1);
    const [url] = app.openedLinks();
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await (await fetch(url)).text()).toContain("See your events<br>Send invitations");
    async function decide(decision) {
      const page = await fetch(url, { method: "POST", body: new URLSearchParams({ decision }) });
      return />(\d{6})</.exec(await page.text())?.[1];
    }
    expect(await decide("deny")).toBeUndefined();
    const code = await decide("allow");

    await expect.poll(() => frame.locator("input:focus").count()).toBe(1);
    await app.page.keyboard.type(`${code === "000000" ? "111111" : "000000"}\n`);
    await expect.poll(() => frame.isDetached()).toBe(true);
    frame = await panelOf(app);
    await frame.getByText("That is not the code").waitFor();
    await frame.getByRole("textbox").fill(code);
    await frame.getByRole("button", { name: "Connect" }).click();
    expect((await app.resultOf(call)).blocks[0].text).toContain("- See your events\n- Send invitations");
  },
);
