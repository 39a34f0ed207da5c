// A tool's own page, on the real SDK of MCP Apps.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ERAS, openWithApps, withCsp } from "./apps.support.mjs";
import { form } from "./dialog.support.mjs";
import { panelOf } from "./panel.support.mjs";

const callFrom = (frame, name, args) =>
  frame.evaluate(
    ([name, args]) =>
      app.callServerTool({ name, arguments: args }).then(
        (result) => result.structuredContent,
        (error) => error.message,
      ),
    [name, args],
  );
const frames = ({ page }) => page.locator("iframe").count();

test.each(ERAS)("a page gets its call, and uses only what its own server offers to apps, in %s", async (protocol) => {
  const app = await openWithApps({ protocol });
  await app.show("show", { city: "Kyoto" });
  await app.consent.getByText("This app can reach no site.").waitFor();
  expect(await frames(app)).toBe(0);
  expect(await app.axeViolations()).toEqual([]);
  const frame = await app.allow();
  await expect
    .poll(() => frame.evaluate(() => heard))
    .toMatchObject([{ input: { arguments: { city: "Kyoto" } } }, { result: { label: "one", name: "show" } }]);
  expect(Object.keys(await frame.evaluate(() => app.getHostCapabilities())).sort()).toEqual([
    "logging",
    "openLinks",
    "serverResources",
    "serverTools",
  ]);

  expect(await callFrom(frame, "poll", { n: 1 })).toMatchObject({ label: "one", args: { n: 1 } });
  expect(await callFrom(frame, "for_models")).toContain('does not include "app"');
  for (const name of ["only_two", "two__poll"]) expect(await callFrom(frame, name)).toContain("lists no tool");
  expect(await callFrom(frame, "poll", { id: 2 ** 63 })).toContain("so large a number");
  const note = await frame.evaluate(() => app.readServerResource({ uri: "ui://lab/note" }));
  expect(note.contents[0].text).toBe("A note of one");
  const message = { role: "user", content: [{ type: "text", text: "Hello" }] };
  await expect(frame.evaluate((said) => app.sendMessage(said), message)).rejects.toThrow();

  expect(await app.page.getByText("generated code").count()).toBe(0);

  const { client, ran } = await app.seenBy("one");
  expect(ran).toEqual(["show", "poll", "client"]);
  expect(client.extensions["io.modelcontextprotocol/ui"]).toEqual({
    mimeTypes: ["text/html;profile=mcp-app"],
    elicitation: {},
  });
  expect((await app.seenBy("two")).ran).toEqual(["client"]);
});

test("polling fills neither Tools nor Activity, and a page's question joins the queue", async () => {
  const app = await openWithApps();
  await app.show();
  const frame = await app.allow();
  const request = JSON.stringify(form({ name: { type: "string", title: "Name" } }));
  for (let count = 0; count < 40; count++) await callFrom(frame, "poll");
  for (let count = 0; count < 6; count++) {
    const answer = callFrom(frame, "ask", { request });
    await app.ready();
    await app.button("Decline").click();
    expect(await answer).toEqual({ action: "decline" });
  }
  expect((await app.snapshot()).calls.map(({ title }) => title)).toEqual(["show"]);
  const { calls } = await app.rpc({ type: "listActivity", filter: { query: "", server: null, only: null }, limit: 99 });
  expect(calls.map(({ title, startedBy }) => `${title} ${startedBy.type}`).reverse()).toEqual([
    "show window",
    ...Array(5).fill("poll app"),
    ...Array(6).fill("ask app"),
  ]);
});

test("a link needs consent, full size keeps the page, and closing waits for it", async () => {
  const app = await openWithApps();
  await app.show();
  const frame = await app.allow();
  const opened = frame.evaluate(() => app.openLink({ url: "https://site.example/a" }));
  await app.page.getByRole("region", { name: "Open a page" }).waitFor();
  expect(app.openedLinks()).toEqual([]);
  await app.press("Open in browser");
  expect(await opened).toEqual({});
  await expect.poll(app.openedLinks).toEqual(["https://site.example/a"]);

  const mode = () => frame.evaluate(() => app.getHostContext().displayMode);
  expect(await frame.evaluate(() => app.requestDisplayMode({ mode: "fullscreen" }))).toEqual({ mode: "inline" });
  await frame.getByRole("button", { name: "Grow" }).click();
  await expect.poll(mode).toBe("fullscreen");
  await expect.poll(() => frame.evaluate(() => innerWidth)).toBe(1100);
  await app.page.keyboard.press("Escape");
  await expect.poll(mode).toBe("inline");

  await app.press("Close app");
  await expect.poll(() => frames(app)).toBe(0);
  expect((await app.seenBy("one")).ran).toEqual(["show", "poll", "client"]);
  await app.press("Show app");
  await panelOf(app);
});

test("a page cannot take the keyboard from someone who is typing", async () => {
  const app = await openWithApps();
  await app.show();
  const frame = await app.allow();
  const city = app.page.getByRole("textbox", { name: "city" });
  await city.pressSequentially("Kyo");
  await frame.evaluate(() => document.querySelector("#grow").focus());
  await frame.waitForFunction(() => !document.hasFocus());
  await app.page.keyboard.type("to");
  expect(await city.inputValue()).toBe("Kyoto");
});

test("a page hears that its call was stopped", async () => {
  const app = await openWithApps();
  await app.show("hang");
  const frame = await app.allow();
  await app.press("Stop");
  await expect
    .poll(() => frame.evaluate(() => heard.at(-1)))
    .toEqual({ cancelled: { reason: "The user stopped the call." } });
});

test("consent names the sites, comes again for more, and belongs to the server's command", async () => {
  const first = { connectDomains: ["https://api.example", "https://a.example; script-src *"] };
  const app = await openWithApps({ contents: withCsp(first) });
  const sites = () => app.consent.getByRole("listitem").allInnerTexts();
  await app.show();
  await expect.poll(sites).toEqual(["https://api.example"]);
  await app.consent.getByText("script-src *, which Midcall does not allow").waitFor();
  await app.allow();
  await app.page.reload();
  await panelOf(app);

  app.changePage(withCsp({ ...first, resourceDomains: ["http://localhost:9"] }));
  await app.page.reload();
  await expect.poll(sites).toEqual(["http://localhost:9 This computer"]);
  await app.allow();
  const stored = JSON.parse(readFileSync(join(app.home, "apps.json"), "utf8"));
  expect(stored.servers.one.domains).toEqual(["http://localhost:9", "https://api.example"]);

  writeFileSync(app.configPath, JSON.stringify({ mcpServers: { one: { ...app.servers.one, cwd: app.home } } }));
  const outdated = app.page.getByText("command, folder or URL has changed since this call");
  await outdated.waitFor();
  await app.show();
  await app.consent.getByText("You allowed this name before").waitFor();
  await app.consent.getByText(`It runs in ${app.home}.`).waitFor();
  expect(await frames(app)).toBe(0);

  // The earlier call was in another project, so its page stays shut.
  await app.allow();
  await outdated.waitFor();
  expect(await frames(app)).toBe(1);
});

test("Settings takes a permission back, which stops the frames that are open", async () => {
  const app = await openWithApps();
  await app.show();
  await app.allow();
  const [{ identity }] = await app.apps({ type: "list" });
  const subject = { type: "tool", server: "one", tool: "show", identity, folder: null };
  const { frame } = await app.apps({ type: "open", subject, retry: false });
  const poll = () => app.apps({ type: "relay", frame, method: "tools/call", params: '{"name":"poll"}' });
  expect(JSON.parse(await poll())).toHaveProperty("result");
  await expect(app.apps({ type: "answer", frame, result: '{"action":"decline"}' })).rejects.toThrow("not asked");

  await app.press("Settings");
  await app.press("Panels");
  await app.page.getByRole("combobox", { name: "Apps from one" }).selectOption("Not allowed");
  await expect.poll(() => poll().catch((error) => error.message)).toBe("This app is no longer shown.");
  expect(await app.axeViolations()).toEqual([]);
  await app.press("Tools");
  await app.page.getByText("you did not allow the apps of").waitFor();
  expect(await frames(app)).toBe(0);
});

test("a page that cannot be used says why, and a damaged file of decisions is kept", async () => {
  const app = await openWithApps({ contents: { mimeType: "text/plain" } });
  await app.show();
  await app.page.getByText("Its page has the type “text/plain”").waitFor();
  const file = join(app.home, "apps.json");
  writeFileSync(file, "{");
  app.changePage({ text: null, blob: btoa("<p>Hello") });
  await app.press("Try again");
  await app.page.getByText("apps.json cannot be read").waitFor();
  const forget = { type: "decide", server: "one", identity: "", decision: { type: "forget" } };
  await expect(app.apps(forget)).rejects.toThrow("cannot be read");
  expect(readFileSync(file, "utf8")).toBe("{");

  writeFileSync(file, '{"version": 1, "servers": {}}');
  await app.press("Try again");
  await app.press("Allow");
  await app.page.frameLocator("iframe").getByText("Hello").waitFor({ state: "attached" });
});
