// The dialog for an outside client's calls: reviews, the offer to switch protocol, and who is named.
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { descriptionOf, expectFocus, expectInvalid, form, isInView } from "./dialog.support.mjs";
import { nodeServer, openApp, scripted } from "./harness.mjs";

const review = { create_issue: [{ title: "Would you search for this?" }, "body"], push: true };
const SERVERS = {
  tracker: { ...nodeServer("tracker.mjs", "--defaults"), gateway: true, review },
  lab: { ...scripted(), gateway: true },
};
const ISSUE = {
  owner: "acme",
  title: "Crash on save",
  body: "Steps:\r\n1. Save\n",
  labels: ["bug", "editor"],
  priority: "high",
  estimate: 1.5,
  draft: false,
  api_token: "hunter2",
};

const sent = async (result) => JSON.parse((await result).content[0].text);

/** The app with the first question of one call shown, and ready to be answered. */
async function called(tool, args, { patience = 600, ...options } = {}) {
  const app = await openApp({ servers: SERVERS, ...options });
  const agent = await connectAgent({ args: ["gateway", "--patience", `${patience}`], env: { MIDCALL_HOME: app.home } });
  await agent.listed(tool);
  const result = agent.call(tool, args);
  const dialog = app.page.getByRole("dialog");
  const button = (name) => dialog.getByRole("button", { name, exact: true, disabled: false });
  const textbox = (name) => dialog.getByRole("textbox", { name, exact: true });
  await button("Decline").waitFor();
  return { ...app, agent, result, dialog, button, textbox };
}

test.for(["light", "dark"])("a review shows who wants what, and every argument, in %s", async (colorScheme) => {
  const { page, dialog, button, textbox, result, axeViolations } = await called("tracker__create_issue", ISSUE, {
    colorScheme,
  });
  await page.getByRole("dialog", { name: "Midcall: review this call" }).waitFor();
  expect(await descriptionOf(dialog)).toBe("Cursor wants to run create_issue on tracker");
  await expectFocus(textbox("Title"));
  expect(await descriptionOf(textbox("Title"))).toContain("Would you search for this?");
  expect(await dialog.getByRole("textbox").count()).toBe(2);
  expect(await dialog.getByRole("listitem").allTextContents()).toEqual([
    "owner: acme",
    "labels: bug, editor",
    "priority: high",
    "estimate: 1.5",
    "draft: no",
    "api_token: ••••••",
  ]);
  expect(await dialog.getByRole("button").allTextContents()).toEqual([
    "Change",
    "Add a note",
    "Stop reviewing this tool",
    "Later",
    "Decline",
    "Run",
  ]);
  expect(await axeViolations()).toEqual([]);

  await button("Run").click();
  expect((await result).content).toEqual([{ type: "text", text: JSON.stringify(ISSUE) }]);
});

test("an edit is marked and sent, and an undone one passes as it came, also after a reload", async () => {
  const { page, dialog, button, textbox, result, snapshot } = await called("tracker__create_issue", {
    ...ISSUE,
    title: "A title that the model made far longer than it may be",
  });
  await textbox("Title").fill("Short");
  await textbox("Body").fill("Better steps");
  await button("Undo the edit of Title").click();
  await expectFocus(textbox("Title"));
  const drafted = async () => JSON.stringify((await snapshot()).questions[0].body.draft);
  await expect.poll(drafted).toMatch(/far longer.*Better steps/);

  await page.reload();
  await button("Undo the edit of Body").waitFor();
  expect(await dialog.getByRole("button", { name: "Undo" }).count()).toBe(1);
  await button("Run").click();
  expect(await sent(result)).toMatchObject({ title: expect.stringContaining("far longer"), body: "Better steps" });
  expect((await result)._meta["midcall/review"]).toEqual({ changed: ["body"] });
});

test("a folded argument can be changed, and stays unfolded once it is", async () => {
  const { page, dialog, button, textbox, result } = await called("tracker__create_issue", ISSUE);
  await button("Change the other arguments").click();
  await expectFocus(textbox("owner"));
  expect(await dialog.getByLabel("api_token", { exact: true }).getAttribute("type")).toBe("password");
  expect(await dialog.textContent()).not.toContain("Servers should ask");
  await textbox("owner").fill("Not Valid");

  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: /^Questions/ }).click();
  await page.getByRole("button", { name: /^Answer: Review/ }).click();
  await button("Run").click();
  await expectInvalid(textbox("owner"));
  await expectFocus(textbox("owner"));
  await textbox("owner").fill("other");
  await page.keyboard.press("Enter");
  expect(await sent(result)).toEqual({ ...ISSUE, owner: "other" });
});

test("the folded arguments unfold by themselves when one is at fault", async () => {
  const { dialog, button, textbox } = await called("tracker__create_issue", { title: "Crash" });
  await dialog.getByText("Not sent").waitFor();
  await textbox("Body").fill("A body needs an owner");
  await button("Run").click();
  await expectInvalid(textbox("owner"));
  await expectFocus(textbox("owner"));
});

test("an argument that is emptied or absent shows the default that the server will use", async () => {
  const { dialog, button, textbox, result } = await called("tracker__push", { branch: "draft" });
  expect(await dialog.getByRole("group", { name: "Other arguments" }).textContent()).toContain("defaultsforce: yes");
  await textbox("branch").fill("");
  await expect.poll(() => descriptionOf(textbox("branch"))).toContain("the server uses its default: main");
  await button("Change the other arguments").click();
  const force = dialog.getByRole("checkbox", { name: "force" });
  await force.uncheck();
  await button("Clear force").click();
  expect(await force.isChecked()).toBe(true);
  await expect.poll(() => descriptionOf(force)).toContain("the server uses its default: Yes");
  await button("Run").click();
  expect(await sent(result)).toEqual({});
});

test("in German, 1.125 typed over a proposed 1,125 is an edit", async () => {
  const { button, textbox, result } = await called("tracker__push", { share: 1.125 }, { locale: "de-DE" });
  await textbox("share").fill("1.125");
  await button("Undo the edit of share").waitFor();
  await button("Run").click();
  expect(await sent(result)).toEqual({ share: 1125 });
});

test("a value too long for the summary is not folded away, and the buttons stay in view", async () => {
  const owner = "a".repeat(500);
  const options = { viewport: { width: 720, height: 520 } };
  const { button, textbox } = await called("tracker__create_issue", { ...ISSUE, owner }, options);
  expect(await textbox("owner").inputValue()).toBe(owner);
  expect(await isInView(button("Run"))).toBe(true);
});

test("Escape only puts a review off, Decline blocks the call, and Tools names the client", async () => {
  const { page, dialog, button, result, snapshot } = await called("tracker__delete_all", {});
  await dialog.getByText("This call has no arguments.").waitFor();
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  expect((await snapshot()).questions).toHaveLength(1);

  await page.getByRole("option", { name: /Delete/ }).click();
  const card = page.getByRole("article");
  expect(await card.textContent()).toContain("called by Cursor");
  await card.getByRole("button", { name: "Answer" }).click();
  await button("Decline").click();
  expect(await result).toMatchObject({ isError: true, _meta: { "midcall/review": { declined: true } } });
});

test("a window that appears under the pointer takes no answer for a moment", async () => {
  const { button } = await called("tracker__delete_all", {});
  const guarded = await button("Run").evaluate(async (run) => {
    document.dispatchEvent(new Event("visibilitychange"));
    await Promise.resolve();
    return run.ariaDisabled;
  });
  expect(guarded).toBe("true");
  await button("Run").waitFor();
});

test("a server's question names the client, and says when the client has moved on", async () => {
  const request = JSON.stringify(form({ city: { type: "string" } }));
  const { page, dialog, button, textbox, agent, result, snapshot } = await called(
    "lab__ask",
    { request },
    { patience: 2 },
  );
  await page.getByRole("dialog", { name: "lab asks while running ask for Cursor" }).waitFor();
  await textbox("city").fill("Kyoto");
  const handle = (await result)._meta["midcall/handle"];
  await dialog.getByText("Cursor has moved on. Submitting still takes effect.").waitFor();
  await expectFocus(textbox("city"));
  await button("Submit").click();
  await expect.poll(async () => (await snapshot()).calls[0].state.type).toBe("done");
  expect(await sent(agent.call("midcall__wait", { handle }))).toEqual({ action: "accept", content: { city: "Kyoto" } });
});

test("a tool that needs the other era is run again after one press", async () => {
  const { dialog, button, result, axeViolations } = await called("lab__needs_2025", {});
  expect(await descriptionOf(dialog)).toBe("Cursor could not run needs_2025 on lab");
  expect(await dialog.textContent()).toContain("needs protocol 2025-11-25");
  expect(await axeViolations()).toEqual([]);
  await button("Switch and run again").click();
  expect((await result).content).toEqual([{ type: "text", text: "ran in 2025" }]);
});
