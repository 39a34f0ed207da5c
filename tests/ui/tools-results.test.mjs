// Each kind of result. The harness fails a test whose page fetches anything.
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { AUDIO, IMAGE, RICH_RESULT, runTool, shown } from "./app.steps.mjs";
import { isInView } from "./dialog.support.mjs";
import { openApp, scripted } from "./harness.mjs";

const texts = (...parts) => ({ content: parts.map((text) => ({ type: "text", text })) });

const markdown = (text) => ({
  content: [{ type: "resource", resource: { uri: "note://a", mimeType: "Text/Markdown; charset=utf-8", text } }],
});

async function showResult(result) {
  const app = await openApp({ servers: { lab: scripted() } });
  const call = await runTool(app.page, "reply", { result: JSON.stringify(result) });
  await call.getByRole("button", { name: "Run again" }).first().waitFor();
  return { ...app, call };
}

const clipboard = (page) => expect.poll(() => page.evaluate(() => navigator.clipboard.readText()));

test("plain text keeps its lines, indents and marks", async () => {
  const text = "2 * 3 * 4 = 24\n    __init__ <b>here</b>";
  const { call } = await showResult(texts(text));
  await shown(call).toContain(text);
});

test("text that looks like Markdown is shown as written, until the person asks for Markdown", async () => {
  const text = "# Changed\n- src/__init__.py\n- old = `a`\n+ new = **b**\nhttps://example.com/a_b_";
  const { call } = await showResult(texts(text));
  await shown(call).toContain(text);
  await call.getByRole("button", { name: "Show as Markdown" }).click();
  await call.getByRole("heading", { name: "Changed" }).waitFor();
});

test("the tool's name stays in view when a long result is scrolled to", async () => {
  const { page } = await showResult(texts("A line\n".repeat(80)));
  await expect
    .poll(() => page.getByRole("region", { name: "Details" }).evaluate((pane) => pane.scrollTop))
    .toBeGreaterThan(50);
  expect(await isInView(page.getByRole("heading", { name: "reply" }))).toBe(true);
});

test("Markdown is formatted with its line breaks, and can be seen and copied as it came", async () => {
  const { page, call } = await showResult(RICH_RESULT);
  await call.getByRole("heading", { name: "Report" }).waitFor();
  await call.getByRole("cell", { name: "Kyoto" }).waitFor();
  await shown(call).toContain("First line\nsecond line, with bold");
  await call.getByRole("button", { name: "Show as plain text" }).click();
  await shown(call).toContain("with **bold** and");
  await call.getByRole("button", { name: "Copy text" }).first().click();
  await clipboard(page).toBe(RICH_RESULT.content[0].text);
});

test("Markdown brings in no HTML, no image and no live link", async () => {
  const html = '<img src="https://pixel.example/a.png">\n<script>alert(1)</script>';
  const { page, call, openedLinks } = await showResult(
    markdown(`# Hi\n\n${html}\n\n![chart](https://pixel.example/b.png) [click](javascript:alert(1))`),
  );
  await call.getByRole("button", { name: "Image: chart" }).waitFor();
  await shown(call).toContain(html);
  expect(await call.locator("img, script, [href]").count()).toBe(0);
  await call.getByRole("button", { name: "click" }).click();
  await shown(page.getByRole("alertdialog")).toContain("cannot be opened");
  expect(openedLinks()).toEqual([]);
});

test("a link shows its real address, and opens only when that is confirmed", async () => {
  const { page, call, openedLinks } = await showResult(markdown("[https://bank.example](https://other.example/a?b=1)"));
  const confirmation = page.getByRole("alertdialog");
  await call.getByRole("button", { name: "https://bank.example" }).click();
  await shown(confirmation).toContain("https://other.example/a?b=1");
  await page.keyboard.press("Enter");
  await confirmation.waitFor({ state: "detached" });
  await page.keyboard.press("Enter");
  await confirmation.getByRole("button", { name: "Open in browser" }).click();
  await expect.poll(openedLinks).toEqual(["https://other.example/a?b=1"]);
});

test("images and audio load, and a damaged image says so", async () => {
  const { call } = await showResult({ content: [IMAGE, AUDIO, { ...IMAGE, mimeType: "image/png", data: "AAAA" }] });
  await shown(call).toContain("This image is damaged");
  await expect.poll(() => call.getByRole("img").evaluate((image) => image.naturalWidth)).toBe(96);
  const seconds = await call.locator("audio").evaluate((audio) => audio.play().then(() => audio.duration));
  expect(seconds).toBeCloseTo(0.1);
});

test("JSON, structured content and resources show, and a resource link reads in place", async () => {
  const { call } = await showResult(RICH_RESULT);
  await shown(call).toContain('{\n  "seats": [');
  await shown(call).toMatch(/note:\/\/inline · text\/plain · 14 B\s+An inline note/);
  await call.getByText("Structured content").click();
  await shown(call).toContain('"nights": 3');
  await call.getByRole("button", { name: "Read Linked note" }).click();
  await shown(call.getByRole("article")).toContain("The text of note://linked");
});

test("JSON keeps a layout of its own, and is always copied as written", async () => {
  const [laidOut, oneLine] = ['{\n    "a": [1, 2]\n}', '{"b":1}'];
  const { page, call } = await showResult(texts(laidOut, oneLine));
  await shown(call).toContain(laidOut);
  await call.getByRole("button", { name: "Copy JSON" }).last().click();
  await clipboard(page).toBe(oneLine);
});

test("structured content that the text repeats shows once", async () => {
  const { call } = await showResult({ ...texts('{"nights":3}'), structuredContent: { nights: 3 } });
  expect((await call.innerText()).match(/"nights": 3/g)).toHaveLength(1);
});

test("a tool's error and an empty result are named", async () => {
  const { page, call } = await showResult({ ...texts("No such city"), isError: true });
  await shown(call).toMatch(/^The tool reported an error.*No such city/s);
  await shown(await runTool(page, "reply", { result: '{"content":[]}' })).toContain("The result is empty.");
});

test("resources and templates are read", async () => {
  const { page } = await openApp({ servers: { lab: scripted() } });
  await shown(await runTool(page, "First note", {}, "Read")).toContain("The text of note://first");
  await shown(await runTool(page, "Any note", { title: "tea" }, "Read")).toContain("The text of note://tea");
});

test("a huge text is drawn a part at a time, and copied whole", async () => {
  const { page } = await openApp({ servers: { lab: scripted() } });
  const call = await runTool(page, "huge", { bytes: "5000000" });
  await call.getByRole("button", { name: "Show more (4,980,000 characters left)" }).click();
  await call.getByRole("button", { name: "Show more (4,930,000 characters left)" }).waitFor();
  expect((await call.innerText()).length).toBeLessThan(71_000);
  await call.getByRole("button", { name: "Copy text" }).click();
  await expect.poll(() => page.evaluate(async () => (await navigator.clipboard.readText()).length)).toBe(5_000_000);
});

test("a large structure is in no event, is drawn only once it is opened, and is copied whole", async () => {
  const excess = fileURLToPath(new URL("../soak/servers/excess.mjs", import.meta.url));
  const { page, snapshot } = await openApp({ servers: { lab: scripted("--tools", excess) } });
  const call = await runTool(page, "many_values", { place: "structure", item: "7", count: "500000" });
  await call.getByText("Structured content").waitFor();
  expect(JSON.stringify((await snapshot()).calls).length).toBeLessThan(1000);
  expect(await call.textContent()).not.toContain("7,");
  await call.getByText("Structured content").click();
  await shown(call).toContain('"many": [\n    7,\n    7,');
  expect((await call.textContent()).length).toBeLessThan(100_000);
  await call.getByRole("button", { name: "Copy structured content" }).click();
  const isWhole = async () =>
    (await navigator.clipboard.readText()) === JSON.stringify({ many: Array(500_000).fill(7) });
  await expect.poll(() => page.evaluate(isWhole)).toBe(true);
});

test("many parts come in pages, and text that would stall the Markdown parser stays plain", async () => {
  const { content } = markdown(`# Marks\n${"*a _b ".repeat(3000)}`);
  const { call } = await showResult({ content: [...content, ...texts(...Array(99).fill("part")).content] });
  await call.getByRole("button", { name: "Show more parts (80 left)" }).waitFor();
  expect(await call.getByRole("button", { name: "Show as plain text" }).count()).toBe(0);
  await shown(call).toContain("# Marks");
});
