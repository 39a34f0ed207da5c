import { expect, test } from "vitest";
import { asked, expectFocus, form, isInView, openLab, stopClock } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";

const note = (message) => form({ note: { type: "string", title: "Note" } }, [], message);
const headline = (app, text) => app.dialog.getByRole("paragraph").getByText(text, { exact: true });

async function askMany(count, options) {
  const app = await openLab(options);
  app.call = await app.start(note("Question {n}"), { tool: "ask_many", count });
  await app.dialog.getByText(`${count} waiting`).waitFor();
  await app.ready();
  return app;
}

test("for 400 ms a new question ignores clicks and Enter, so a double click answers one", async () => {
  const app = await askMany(3);
  await stopClock(app.page);
  await app.button("Submit").dblclick({ force: true });
  await headline(app, "Question 2").waitFor();
  await app.page.clock.runFor(399);
  for (const key of ["Enter", "Control+Enter", "Escape"]) await app.page.keyboard.press(key);
  for (const name of ["Submit", "Decline", "Cancel", "Decline all from lab"]) {
    await app.button(name).click({ force: true });
  }
  await app.page.clock.resume();
  await app.textbox("Note").fill("read");
  await app.button("Submit").click();
  await headline(app, "Question 3").waitFor();
  await app.button("Decline").click();
  expect(await app.answerTo(app.call)).toEqual([
    { action: "accept", content: {} },
    { action: "accept", content: { note: "read" } },
    { action: "decline" },
  ]);
});

test("the second half of a double click does not reach the page behind", async () => {
  const app = await asked(note("Only one"));
  await app.page.getByRole("main", { includeHidden: true }).evaluate((main) => {
    main.addEventListener("click", () => main.setAttribute("data-clicked", ""));
  });
  await app.button("Submit").click();
  await app.dialog.waitFor({ state: "detached" });
  const click = async (clickCount) => {
    await app.page.mouse.down({ clickCount });
    await app.page.mouse.up({ clickCount });
    return app.page.locator("[data-clicked]").count();
  };
  expect([await click(2), await click(1)]).toEqual([0, 1]);
});

test("a new question joins the rail without taking over or moving the buttons", async () => {
  const app = await asked(note("First"), { servers: { lab: scripted(), shop: scripted() } });
  const place = await app.button("Submit").boundingBox();
  await app.page.keyboard.type("for ");
  const second = await app.start(note("Second"), { server: "shop" });
  await app.dialog.getByText("2 waiting").waitFor();
  await app.page.keyboard.type("lab");
  expect(await app.button("Submit").boundingBox()).toEqual(place);
  expect(await app.axeViolations()).toEqual([]);

  await app.dialog.getByRole("option", { name: "shop Second" }).click();
  await app.page.keyboard.type("for shop");
  await app.dialog.getByRole("option", { name: "lab First" }).click();
  expect(await app.textbox("Note").inputValue()).toBe("for lab");
  await app.dialog.getByRole("option", { name: "shop Second" }).click();
  await app.button("Submit").click();
  expect((await app.answerTo(second)).content).toEqual({ note: "for shop" });
  expect(await app.submit()).toEqual({ note: "for lab" });
});

test("a question waits while the person types elsewhere in the app", async () => {
  const app = await openLab();
  const search = app.page.getByPlaceholder(/^Search/);
  await search.click();
  await stopClock(app.page);
  await app.page.keyboard.type("as");
  await app.start(note("Knock knock"));
  await app.page.getByRole("status").getByText("has a question").waitFor();
  await app.page.keyboard.type("k");
  expect([await search.inputValue(), await app.dialog.count()]).toEqual(["ask", 0]);
  await app.page.clock.resume();
  await expectFocus(app.textbox("Note"));
});

test("when a question is withdrawn in mid-sentence, the rest does not land in the next one", async () => {
  const app = await asked(note("First"), { servers: { lab: scripted(), shop: scripted() } });
  await app.start(note("Second"), { server: "shop" });
  await app.dialog.getByText("2 waiting").waitFor();
  await stopClock(app.page);
  await app.page.keyboard.type("meant for");
  await app.rpc({ type: "stopCall", id: app.call });
  await app.page.getByText("no longer waiting").waitFor();
  await app.page.keyboard.type(" the first");
  await app.page.clock.resume();
  await headline(app, "Second").waitFor();
  expect(await app.textbox("Note").inputValue()).toBe("");
});

test("after Later a new question comes up alone, and the old one stays put off", async () => {
  const app = await asked(note("Old"));
  await app.button("Later").click();
  await app.start(note("New"));
  await headline(app, "New").waitFor();
  await app.button("Decline").click();
  await app.dialog.waitFor({ state: "detached" });
  expect((await app.waiting()).map(({ message }) => message)).toEqual(["Old"]);
});

test("a rail of 250 is walked by keyboard, and one server's are declined together", async () => {
  const app = await askMany(250, { servers: { lab: scripted(), shop: scripted() } });
  await app.start(note("From the shop"), { server: "shop" });
  await app.dialog.getByText("251 waiting").waitFor();
  const rail = app.dialog.getByRole("listbox", { name: "Waiting questions" });
  expect(await rail.getByRole("option").count()).toBeLessThan(50);
  await rail.press("End");
  await app.page.keyboard.press("ArrowUp");
  await headline(app, "Question 250").waitFor();
  await expectFocus(rail);
  expect(await isInView(rail.getByRole("option", { selected: true }))).toBe(true);
  await app.page.keyboard.press("Enter");
  await expectFocus(app.textbox("Note"));

  await app.button("Decline all from lab").click();
  await app.page.getByRole("alertdialog").getByRole("button", { name: "Decline all" }).click();
  expect(await app.answerTo(app.call)).toEqual(Array(250).fill({ action: "decline" }));
  await headline(app, "From the shop").waitFor();
});

test("a small window at 200% zoom steps through the queue with arrows", async () => {
  const app = await askMany(3, { viewport: { width: 360, height: 260 } });
  await app.button("Previous question").click();
  await headline(app, "Question 3").waitFor();
  for (const name of ["Later", "Submit", "Decline all from lab"]) expect(await isInView(app.button(name))).toBe(true);
});

test("a question waits behind one of Midcall's own confirmations", async () => {
  const app = await openLab();
  await app.page.getByRole("button", { name: "Settings" }).click();
  await app.page.getByRole("button", { name: /^Remove/ }).click();
  await app.start(note("Knock knock"));
  await app.page.getByText("has a question").waitFor();
  await app.page.getByRole("alertdialog").getByRole("button", { name: "Cancel" }).click();
  await expectFocus(app.textbox("Note"));
});

test("in the smallest window, neither Decline all nor the last of six options is cut", async () => {
  const app = await openLab({ servers: { "travel-agency": scripted() }, viewport: { width: 720, height: 520 } });
  const request = form({ pick: { type: "string", enum: [..."abcdef"] } });
  await app.start(request, { server: "travel-agency", tool: "ask_many", count: 2 });
  const isCut = (root) =>
    [root, ...root.querySelectorAll("*")].some(
      (part) => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight + 2,
    );
  expect(await app.button("Decline all from travel-agency").evaluate(isCut)).toBe(false);
  expect(await app.dialog.getByRole("listbox", { name: "Options for pick" }).evaluate(isCut)).toBe(false);
});

test("two calls that ask in the same words are told apart by their arguments, in the list and in a yes or no", async () => {
  const app = await openLab();
  const sure = form({ sure: { type: "boolean" } }, ["sure"], "Pay now?");
  const shown = app.dialog.getByRole("region", { name: "This call’s arguments" });
  const carol = await app.start(sure, { completes: "Carol" });
  await app.ready();
  await app.start(sure, { completes: "Dave" });
  const rows = app.dialog.getByRole("listbox", { name: "Waiting questions" }).getByRole("option");
  await expect
    .poll(() => rows.allTextContents())
    .toEqual(["lab Call 1 Carol · Pay now?", "lab Call 2 Dave · Pay now?"]);
  expect(await shown.textContent()).toBe("This callcompletesCarol");
  await app.button("Yes").click();
  expect((await app.answerTo(carol)).content).toEqual({ sure: true });
  await expect.poll(() => shown.textContent()).toBe("This callcompletesDave");
});
