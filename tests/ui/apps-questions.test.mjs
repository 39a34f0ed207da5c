// A question that its server's own page answers.
import { expect, test } from "vitest";
import { packFolder } from "../packs/support.mjs";
import { ERAS, openWithApps } from "./apps.support.mjs";
import { panelOf, WITH_SCHEMA } from "./panel.support.mjs";

const TEAL = { action: "accept", content: { colour: "teal" } };

async function answerInForm(app, call) {
  await app.dialog.getByRole("radiogroup").getByText("teal").click();
  await app.button("Submit").click();
  expect(await app.answerTo(call)).toEqual(TEAL);
}

test.each(ERAS)("the page answers, and an invalid answer brings the form, in %s", async (protocol) => {
  const app = await openWithApps({ protocol });
  let call = await app.startTool("one", "ask");
  let frame = await app.allow();
  const [{ question }] = await frame.evaluate(() => heard);
  expect(question).toMatchObject({ message: "Which colour?", _meta: { ui: { resourceUri: "ui://lab/page.html" } } });
  await frame.getByRole("button", { name: "Teal" }).click();
  expect(await app.answerTo(call)).toEqual(TEAL);

  call = await app.startTool("one", "ask");
  frame = await panelOf(app);
  await frame.evaluate(() => reply({ action: "decline" }));
  expect(await app.answerTo(call)).toEqual({ action: "decline" });

  call = await app.startTool("one", "ask");
  await (await panelOf(app)).getByRole("button", { name: "Plaid" }).click();
  await app.dialog.getByText("Its answer was not valid, and was not sent. colour:").waitFor();
  await answerInForm(app, call);
});

test("the person can switch between the page and the form, or refuse the server's pages", async () => {
  const app = await openWithApps();
  const call = await app.startTool("one", "ask");
  await app.allow();
  await app.press("Use the standard form");
  await app.press("Use the app");
  await panelOf(app);
  const [{ identity }] = await app.apps({ type: "list" });
  await app.apps({ type: "decide", server: "one", identity, decision: { type: "forget" } });
  await app.press("Don’t allow");
  await app.dialog.getByText("You did not allow this server’s apps.").waitFor();
  await answerInForm(app, call);
});

test("a page that is missing, or takes no questions, gives way to the form", async () => {
  const start = (method, id) => `parent.postMessage(${JSON.stringify({ jsonrpc: "2.0", id, method })}, "*");`;
  const text = `<script>${start("ui/initialize", 1)} ${start("ui/notifications/initialized")}</script>`;
  const app = await openWithApps({ contents: { text } });
  const call = await app.startTool("one", "ask");
  await app.press("Allow");
  await app.dialog.getByText("It does not declare that it can answer questions.").waitFor();
  await answerInForm(app, call);

  await app.start({ ...WITH_SCHEMA, _meta: { ui: { resourceUri: "ui://lab/missing" } } }, { server: "one" });
  await app.dialog.getByText("Its page cannot be read.").waitFor();
  await app.textbox("Name").waitFor();
});

test("a question that names a pack and a page gets the page, until the pack is installed", async () => {
  const app = await openWithApps();
  const _meta = { ...WITH_SCHEMA._meta, ui: { resourceUri: "ui://lab/page.html" } };
  await app.start({ ...WITH_SCHEMA, _meta }, { server: "one" });
  await app.consent.waitFor();
  await app.rpc({ type: "installPack", path: packFolder("puppet"), replace: false });
  await app.page.getByRole("region", { name: "Permission for a panel" }).waitFor();
});
