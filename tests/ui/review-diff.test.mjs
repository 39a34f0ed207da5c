// What a model wrote, in a form that a person can read: long text, nested values and diffs.
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { isInView } from "./dialog.support.mjs";
import { nodeServer, openApp } from "./harness.mjs";
import { FILE_EDIT } from "./nested.support.mjs";

const review = { edit_file: true, replace: true, update: true, create_issue: true };
const servers = { files: { ...nodeServer("tracker.mjs", "--nested"), gateway: true, review } };

async function reviewed(tool, args, options) {
  const app = await openApp({ servers, ...options });
  const agent = await connectAgent({ args: ["gateway", "--patience", "600"], env: { MIDCALL_HOME: app.home } });
  await agent.listed(`files__${tool}`);
  const result = agent.call(`files__${tool}`, args);
  const dialog = app.page.getByRole("dialog");
  const button = (name) => dialog.getByRole("button", { name, exact: true, disabled: false });
  await button("Run").waitFor();
  return {
    ...app,
    dialog,
    button,
    textbox: (name) => dialog.getByRole("textbox", { name, exact: true }),
    /** The removed and added lines of the first diff with this caption. */
    changes: (name) =>
      dialog
        .getByRole("figure", { name })
        .first()
        .locator("del, ins")
        .evaluateAll((lines) => lines.map((line) => (line.localName === "del" ? "-" : "+") + line.textContent)),
    async run() {
      await button("Run").click();
      return (await result).content[0].text;
    },
  };
}

test.for(["light", "dark"])("an edit of a file is a diff in a wider dialog, in %s", async (colorScheme) => {
  const app = await reviewed("edit_file", FILE_EDIT, { colorScheme });
  expect(await app.changes("Changes from oldText to newText")).toEqual([
    "-  for (const item of items) sum += item.price;",
    "+  for (const item of items) sum += item.price * item.count;",
  ]);
  expect(await app.dialog.locator("ins [data-changed]").allTextContents()).toEqual([" * item.count"]);
  expect(await app.dialog.textContent()).not.toContain("\\n");
  expect((await app.dialog.boundingBox()).width).toBeGreaterThan(800);
  expect(await app.axeViolations()).toEqual([]);
  expect(await app.run()).toBe(JSON.stringify(FILE_EDIT));
});

test("the person's own edit shows as a diff, and only that part changes", async () => {
  const app = await reviewed("edit_file", FILE_EDIT, { viewport: { width: 720, height: 520 } });
  await app.textbox("newText").last().fill("const TAX = 0.2;");
  await expect
    .poll(() => app.changes("Your changes to edits"))
    .toEqual(["-  newText: (empty)", "+  newText: const TAX = 0.2;"]);
  expect(await isInView(app.button("Run"))).toBe(true);
  const edits = FILE_EDIT.edits.with(1, { oldText: "const TAX = 0.19;", newText: "const TAX = 0.2;" });
  expect(await app.run()).toBe(JSON.stringify({ ...FILE_EDIT, edits }));
});

test("in the smallest window at 200%, nothing reaches out of the dialog", async () => {
  const app = await reviewed("edit_file", FILE_EDIT, { viewport: { width: 360, height: 260 } });
  const overflow = await app.dialog.locator(".question-body").evaluate((body) => body.scrollWidth - body.clientWidth);
  expect([overflow, await isInView(app.button("Run"))]).toEqual([0, true]);
  expect(await app.axeViolations()).toEqual([]);
});

test("a look at the JSON is no edit", async () => {
  const app = await reviewed("edit_file", FILE_EDIT);
  await app.button("Edit as JSON: edits").click();
  expect(JSON.parse(await app.textbox("edits").inputValue())).toEqual(FILE_EDIT.edits);
  expect(await app.dialog.getByRole("button", { name: "Undo" }).count()).toBe(0);
  await app.textbox("edits").fill("[]");
  await app.button("Undo the edit of edits").click();
  expect(await app.run()).toBe(JSON.stringify(FILE_EDIT));
});

test("two arguments make a diff too, which skips what is unchanged and hides no character", async () => {
  const lines = Array.from({ length: 40 }, (_, at) => `line ${at}`);
  const args = { old_string: lines.join("\n"), new_string: lines.with(20, "line\u202e 20\r").join("\n") };
  const app = await reviewed("replace", args);
  expect(await app.changes("Changes from old_string")).toEqual(["-line 20", "+line⟨U+202E⟩ 20⟨U+000D⟩"]);
  expect(await app.dialog.getByText(/unchanged lines/).allTextContents()).toEqual([
    "17 unchanged lines",
    "16 unchanged lines",
  ]);
});

test("texts too different to compare are shown whole, a page at a time", async () => {
  const text = (word) => Array.from({ length: 5000 }, (_, at) => `${word} ${at}`).join("\n");
  const app = await reviewed("replace", { old_string: text("old"), new_string: text("new") });
  await app.dialog.getByRole("button", { name: "Show more lines (9,700 left)" }).waitFor();
  expect((await app.changes("Changes from old_string")).at(-1)).toBe("-old 299");
});

test("no diff shows a secret", async () => {
  const app = await reviewed("update", { headers: { Authorization: "Bearer hunter2", Accept: "a" } });
  expect(await app.dialog.getByLabel("Authorization", { exact: true }).getAttribute("type")).toBe("password");
  await app.textbox("Accept").fill("b");
  await expect.poll(() => app.changes("Your changes to headers")).toEqual(["-Accept: a", "+Accept: b"]);
  expect(await app.dialog.textContent()).not.toContain("hunter2");
});
