// Arguments as raw JSON, and a server's completions, on the reference server.
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTool, shown } from "./app.steps.mjs";
import { ROOT } from "./bridge.mjs";
import { openApp } from "./harness.mjs";

const EVERYTHING = join(ROOT, "tests/node_modules/@modelcontextprotocol/server-everything/dist/index.js");

async function open() {
  const app = await openApp({ servers: { all: { command: process.execPath, args: [EVERYTHING] } } });
  const details = app.page.getByRole("region", { name: "Details" });
  const press = (name) => details.getByRole("button", { name, exact: true }).click();
  return { ...app, details, press };
}

test("JSON that breaks the schema reaches the server, and no value is lost between the two views", async () => {
  const { page, details, press, axeViolations } = await open();
  const json = details.getByRole("textbox", { name: "Arguments as JSON" });
  await openTool(page, "Get Sum Tool");
  await details.getByRole("textbox", { name: /^a/ }).fill("2");
  await press("Edit as JSON");
  expect(JSON.parse(await json.inputValue())).toEqual({ a: 2 });

  await json.fill('{"a": 2, "b": "zwei"');
  await page.keyboard.press("Control+Enter");
  await shown(details.getByRole("alert")).toMatch(/not JSON.*line 1/);
  await json.fill('{"a": 2, "b": "zwei"}');
  await shown(details).toMatch(/b: .*number/);
  expect(await axeViolations()).toEqual([]);
  await press("Run");
  await shown(details.getByRole("article")).toMatch(/validation error.*received string/s);

  await press("Edit as form");
  await shown(details.getByRole("alert").first()).toContain('cannot hold "b"');
  await page.reload();
  await openTool(page, "Get Sum Tool");
  expect(await json.inputValue()).toBe('{"a": 2, "b": "zwei"}');
  await json.fill('{"a": 5, "b": 7}');
  await press("Edit as form");
  await page.locator("input:focus").waitFor();
  await page.keyboard.press("Enter");
  await shown(details.getByRole("article").first()).toContain("The sum of 5 and 7 is 12.");
});

test("a prompt's and a template's arguments get completions, which are taken only when picked", async () => {
  const { page, details, axeViolations, rpc } = await open();
  const suggestions = () => expect.poll(() => details.getByRole("option").allInnerTexts());
  await openTool(page, "Team Management");
  await details.getByRole("textbox", { name: /^department/ }).pressSequentially("S");
  await suggestions().toEqual(["Sales", "Support"]);
  expect(await axeViolations()).toEqual([]);
  for (const key of ["ArrowDown", "Enter", "Tab"]) await page.keyboard.press(key);
  await suggestions().toEqual(["David", "Eve", "Frank"]);
  await page.keyboard.type("E");
  await suggestions().toEqual(["Eve"]);
  await page.keyboard.press("Enter");
  await shown(details.getByRole("article")).toContain("promote E to the head of the Sales team");

  await details.getByRole("textbox", { name: /^name/ }).fill("F");
  await details.getByRole("option", { name: "Frank" }).click();
  expect(await details.getByRole("textbox", { name: /^name/ }).inputValue()).toBe("Frank");

  // The server gives back a number that it knows, and nothing for other text.
  const target = { server: "all", kind: "template", name: "demo://resource/dynamic/text/{resourceId}" };
  const complete = (text) =>
    rpc({ type: "arguments", target, request: { type: "complete", field: 0, draft: [[0, { type: "text", text }]] } });
  expect([(await complete("7")).value.values, (await complete("x")).value.values]).toEqual([["7"], []]);
});
