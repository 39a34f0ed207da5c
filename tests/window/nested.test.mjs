// Nested values and a review's diffs in the real window. The pictures go to target/screenshots.
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectAgent } from "../clients/agent.mjs";
import { FILE_EDIT, TRIP } from "../ui/nested.support.mjs";
import { ROOT } from "./harness/app.mjs";
import { startApp } from "./harness/desktop.mjs";
import { scripted, startTool } from "./harness/servers.mjs";
import { expectFocus, expectText, questionReady } from "./harness/steps.mjs";

const files = {
  command: process.execPath,
  args: [join(ROOT, "tests/servers/tracker.mjs"), "--nested"],
  gateway: true,
  review: { edit_file: true },
};

/** Takes a picture at the usual size and at the smallest, at which nothing may reach out of the dialog. */
async function inspect(app, name) {
  await app.screenshot(name);
  await app.xdotool("windowsize", app.window, "720", "520");
  await expect.poll(() => app.page.evaluate(() => innerWidth)).toBe(720);
  await app.screenshot(`${name}-smallest`);
  const overflow = () => {
    const body = document.querySelector(".question-body");
    return body.scrollWidth - body.clientWidth;
  };
  expect(await app.page.evaluate(overflow)).toBe(0);
}

test.for(["light", "dark"])("a nested question is answered, in %s", async (theme) => {
  const app = await startApp({ theme, servers: { lab: scripted() } });
  const properties = {
    ...TRIP,
    stops: { ...TRIP.stops, default: [{ city: "Kyoto", booked: true }] },
    labels: { type: "object", title: "Labels", default: { nights: 3 } },
    pay: { ...TRIP.pay, default: { kind: "card" } },
  };
  const requestedSchema = { type: "object", properties, required: ["owner"] };
  await startTool(app, "lab", "ask", { request: JSON.stringify({ message: "Plan the trip", requestedSchema }) });
  await questionReady(app);
  await app.press("Return");
  await expectText(app, "Fill in this field");
  await expectFocus(app, "Name");
  await app.screenshot(`nested-error-${theme}`);
  await app.type("Kim");
  await (await app.page.find("textbox", "holder")).evaluate((box) => box.scrollIntoView({ block: "center" }));
  await inspect(app, `nested-${theme}`);
  await app.press("Return");
  await app.page.click("option", /^ask /);
  await expectText(app, '"name": "Kim"');
});

test.for(["light", "dark"])("an edit of a file is read as a diff, changed and run, in %s", async (theme) => {
  const app = await startApp({ theme, servers: { files } });
  const { desktop } = app;
  const agent = await connectAgent({ env: { ...desktop.env, MIDCALL_HOME: join(desktop.folder, "profile") } });
  await agent.listed("files__edit_file");
  const result = agent.call("files__edit_file", FILE_EDIT);
  await questionReady(app);
  await expectText(app, "Changes from oldText to newText");
  await expectFocus(app, "path");
  await app.press("End");
  await app.type("x");
  await expectText(app, "Your changes to path");
  await inspect(app, `review-diff-${theme}`);
  await app.press("Return");
  expect(JSON.parse((await result).content[0].text)).toEqual({ ...FILE_EDIT, path: "src/cart.jsx" });
});

test.for(["light", "dark"])("a review is switched off, and declined with a note, in %s", async (theme) => {
  const app = await startApp({ theme, servers: { files } });
  const { desktop, page } = app;
  const agent = await connectAgent({ env: { ...desktop.env, MIDCALL_HOME: join(desktop.folder, "profile") } });
  await agent.listed("files__edit_file");
  const result = agent.call("files__edit_file", FILE_EDIT);
  await questionReady(app);
  await app.screenshot(`review-options-${theme}`);
  await page.click("button", "Stop reviewing this tool");
  await expectText(app, "Future calls to this tool skip review.");
  await page.click("button", "Add a note");
  await expectFocus(app, "Note to the model");
  await app.type("Keep the tax.");
  await inspect(app, `review-note-${theme}`);
  await app.press("ctrl+Return");
  expect((await result).content[0].text).toMatch(/declined.*\nKeep the tax\.$/);
});

test.for(["light", "dark"])("a tool's arguments take null and JSON, in %s", async (theme) => {
  const app = await startApp({ theme, servers: { files } });
  const { page } = app;
  await page.click("option", /^update/);
  await page.click("button", "Send null for stage");
  await page.click("button", "Add to headers");
  await app.type("Accept");
  await page.click("button", "Edit as JSON: headers");
  await page.find("button", "Edit as form: headers");
  await page.click("button", /^Run$/);
  await expectText(app, '"stage": null');
  await expectText(app, '"Accept": ""');
  await app.screenshot(`nested-arguments-${theme}`);
});
