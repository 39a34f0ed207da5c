// A yes-or-no question, and the menu that holds its Decline and Cancel.
import { expect, test } from "vitest";
import { asked, expectFocus, form, isInView, openLab, stopClock } from "./dialog.support.mjs";

const SURE = form({ value: { type: "boolean" } }, ["value"], "Delete them?");
const item = (app, name) => app.dialog.getByRole("menuitem", { name, exact: true });

async function press(app, ...keys) {
  for (const key of keys) await app.page.keyboard.press(key);
}

test.each(["light", "dark"])(
  "it shows Yes, No and Later, and the menu fits at every size, in %s",
  async (colorScheme) => {
    const app = await asked(SURE, { colorScheme });
    expect(await app.dialog.locator(".question-footer button").allTextContents()).toEqual([
      "Later",
      "More",
      "No",
      "Yes",
    ]);
    await app.button("More").click();
    expect(await app.dialog.getByRole("menuitem").allTextContents()).toEqual(["Decline", "Cancel"]);
    expect(await app.axeViolations()).toEqual([]);
    for (const [width, height] of [
      [1100, 720],
      [720, 520],
      [360, 260],
    ]) {
      await app.page.setViewportSize({ width, height });
      const controls = [item(app, "Decline"), item(app, "Cancel"), ...["Later", "No", "Yes"].map(app.button)];
      for (const control of controls) expect(await isInView(control), `${control} at ${width}`).toBe(true);
    }
    await item(app, "Decline").click();
    expect(await app.answerTo(app.call)).toEqual({ action: "decline" });
  },
);

test("Decline and Cancel are given by keyboard", async () => {
  const app = await openLab();
  for (const [action, keys] of [
    ["decline", ["Enter", "Enter"]],
    ["cancel", ["Space", "ArrowDown", "Space"]],
    ["cancel", ["ArrowUp", "Enter"]],
    ["decline", ["ArrowDown", "End", "ArrowDown", "Enter"]],
  ]) {
    const call = await app.start(SURE);
    await app.ready();
    await app.button("Later").focus();
    await press(app, "Tab", ...keys);
    expect(await app.answerTo(call), keys.join(" ")).toEqual({ action });
    await app.dialog.waitFor({ state: "detached" });
  }
});

test("Escape, Tab and a click elsewhere close the menu and send nothing", async () => {
  const app = await asked(SURE);
  for (const [leave, focused] of [
    [() => press(app, "Escape"), "More"],
    [() => press(app, "Tab"), "No"],
    [() => press(app, "Shift+Tab"), "More"],
    [() => app.button("More").click(), "More"],
    [() => app.dialog.getByRole("heading").click({ position: { x: 4, y: 4 } })],
  ]) {
    await app.button("More").click();
    await expectFocus(item(app, "Decline"));
    await leave();
    await app.dialog.getByRole("menu").waitFor({ state: "detached" });
    if (focused) await expectFocus(app.button(focused));
  }
  await app.button("Yes").click();
  expect(await app.answerTo(app.call)).toEqual({ action: "accept", content: { value: true } });
});

test("the menu stays shut while the question is new", async () => {
  const app = await openLab();
  await stopClock(app.page);
  const call = await app.start(SURE);
  await app.button("More").focus();
  await press(app, "Enter", "Enter", "ArrowDown", "Enter");
  expect(await app.dialog.getByRole("menu").count()).toBe(0);
  await app.page.clock.resume();
  await app.button("No").click();
  expect(await app.answerTo(call)).toEqual({ action: "accept", content: { value: false } });
});
