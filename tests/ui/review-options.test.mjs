// A review's note for Decline, and "Stop reviewing this tool".
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { descriptionOf, expectFocus, expectInvalid, isInView } from "./dialog.support.mjs";
import { nodeServer, openApp } from "./harness.mjs";

const REVIEW = { "*": true, create_issue: [{ title: "Would you search for this?" }] };
const ISSUE = { owner: "acme", title: "Crash on save" };
const NOTE = '  Use <b>"beta"</b> instead.\n別の題で 🙂';
const STOP = "Stop reviewing this tool";
const UNDO = "Undo, and review this tool again";
const STOPPED = "Future calls to this tool skip review. This one is still waiting.";

/** The app with the review of one call shown, and ready to be answered. */
async function reviewing(options) {
  const tracker = { ...nodeServer("tracker.mjs"), gateway: true, review: REVIEW };
  const app = await openApp({ servers: { tracker }, ...options });
  const agent = await connectAgent({ env: { MIDCALL_HOME: app.home } });
  await agent.listed("tracker__create_issue");
  const call = () => agent.call("tracker__create_issue", ISSUE);
  const result = call();
  const dialog = app.page.getByRole("dialog");
  const button = (name) => dialog.getByRole("button", { name, exact: true, disabled: false });
  await button("Decline").waitFor();
  return {
    ...app,
    call,
    result,
    dialog,
    button,
    note: dialog.getByRole("textbox", { name: "Note to the model" }),
    savedReview: () => JSON.parse(readFileSync(app.configPath, "utf8")).mcpServers.tracker.review,
  };
}

test.for(["light", "dark"])(
  "a note outlasts Later and a reload, and reaches only the model, in %s",
  async (colorScheme) => {
    const { page, button, note, result, snapshot, rpc, axeViolations } = await reviewing({ colorScheme });
    await button("Add a note").click();
    await expectFocus(note);
    await note.fill(NOTE);
    expect(await axeViolations()).toEqual([]);
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: /^Questions/ }).click();
    await page.getByRole("button", { name: /^Answer: Review/ }).click();
    expect(await note.inputValue()).toBe(NOTE);
    await expect
      .poll(async () => (await snapshot()).questions[0])
      .toMatchObject({ putOff: false, body: { note: NOTE } });
    await page.reload();
    expect(await note.inputValue()).toBe(NOTE);

    await button("Decline").click();
    const { isError, content, structuredContent } = await result;
    expect(isError).toBe(true);
    expect(content[0].text).toMatch(/^The user declined this call/);
    expect(content[0].text.split("The user wrote this note to you:\n")[1]).toBe(NOTE);
    expect(structuredContent).toEqual({ midcall_review: content[0].text });
    const { calls } = await rpc({ type: "listActivity", filter: {}, limit: 10 });
    const kept = [
      await rpc({ type: "readLog" }),
      await rpc({ type: "openActivity", id: calls[0].id }),
      await snapshot(),
    ];
    expect(JSON.stringify(kept)).not.toContain("別の題で");
  },
);

test.for([
  { width: 720, height: 520 },
  { width: 360, height: 260 },
])("Run does not send the note, and says so beside the button, at %o", async (viewport) => {
  const { dialog, button, note, result } = await reviewing({ viewport });
  await button("Add a note").click();
  await note.fill(NOTE);
  expect(await isInView(dialog.getByText("Sent only if you decline."))).toBe(true);
  expect(await isInView(button("Run"))).toBe(true);
  await button("Run").click();
  expect(await result).toEqual({ content: [{ type: "text", text: JSON.stringify(ISSUE) }] });
});

test("a note that is too long is kept and refused, and Ctrl+Enter in the note declines", async () => {
  const { page, button, note, result, snapshot } = await reviewing();
  await button("Add a note").click();
  expect(await descriptionOf(note)).toContain("Up to 2,000 characters");
  await note.fill("🙂".repeat(2001));
  await button("Decline").click();
  await expectInvalid(note);
  await expectFocus(note);
  expect(await descriptionOf(note)).toContain("Too long by 1. Shorten it to 2,000 characters to decline.");
  expect((await snapshot()).questions).toHaveLength(1);
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Control+Enter");
  expect((await result).content[0].text.split("\n")[1]).toBe("🙂".repeat(2000));
});

test("stopping reviews saves the tool's own key, leaves the call waiting, and can be undone after a reload", async () => {
  const { page, dialog, button, call, result, savedReview, axeViolations } = await reviewing();
  const title = dialog.getByRole("textbox", { name: "Title" });
  await title.fill("Edited");
  const place = await button("Run").boundingBox();
  await button(STOP).dblclick();
  await dialog.getByText(STOPPED).waitFor();
  await expectFocus(button(UNDO));
  expect(await button("Run").boundingBox()).toEqual(place);
  expect(savedReview()).toEqual({ "*": true, create_issue: false });
  expect(await axeViolations()).toEqual([]);
  expect(JSON.parse((await call()).content[0].text)).toEqual(ISSUE);

  await page.reload();
  await button(UNDO).click();
  await button(STOP).waitFor();
  expect(savedReview()).toEqual(REVIEW);
  expect(await dialog.textContent()).not.toContain(STOPPED);
  await button("Run").click();
  expect(JSON.parse((await result).content[0].text).title).toBe("Edited");

  const next = call();
  await button("Decline").click();
  expect((await next).isError).toBe(true);
});

test("a read-only or broken mcp.json is reported and left alone", async () => {
  const { dialog, button, configPath, result } = await reviewing();
  const failure = () => expect.poll(() => dialog.locator(".notice-error").textContent());
  const text = readFileSync(configPath, "utf8");
  chmodSync(configPath, 0o444);
  await button(STOP).click();
  await failure().toMatch(/^Nothing was changed\. .*mcp\.json cannot be written: it is read-only/);
  expect(readFileSync(configPath, "utf8")).toBe(text);

  chmodSync(configPath, 0o644);
  writeFileSync(configPath, text.slice(0, -1));
  await button(STOP).click();
  await failure().toContain("mcp.json has a syntax error");
  expect(readFileSync(configPath, "utf8")).toBe(text.slice(0, -1));
  await button("Decline").click();
  expect((await result).isError).toBe(true);
});
