// A panel gets the width that it asks for, and keeps its main action in view where it cannot get its height.
import { expect, test } from "vitest";
import { puppetWith } from "../packs/support.mjs";
import { form, isInView, openLab } from "./dialog.support.mjs";
import { inPanel, panelOf, WITH_SCHEMA } from "./panel.support.mjs";
import { built } from "./sdk.support.mjs";

const SMALL = { width: 720, height: 520 };
const DIFF = `import { useElicit } from "@midcall/sdk"; import "@midcall/sdk/style.css";
  useElicit("puppet:ask", () => <div className="stack">
    <pre style={{ height: 1500 }}>A long diff</pre><div className="actions"><button>Apply</button></div>
  </div>, { width: 900 });`;

const widthOf = (panel) => panel.evaluate(() => innerWidth);

test("a wide, tall panel gets what the window has, with its button in view, and the next question does not", async () => {
  const app = await inPanel(WITH_SCHEMA, { path: puppetWith({ html: await built(DIFF) }) });
  expect(await widthOf(app.panel)).toBe(900);
  await expect.poll(() => isInView(app.panel.getByRole("button"))).toBe(true);
  await app.page.setViewportSize(SMALL);
  await expect.poll(() => widthOf(app.panel)).toBe(628);
  await expect.poll(() => isInView(app.panel.getByRole("button"))).toBe(true);
  expect(await isInView(app.button("Decline"))).toBe(true);

  await app.page.setViewportSize({ width: 1400, height: 720 });
  await app.start(form({ city: { type: "string", title: "City" } }));
  await app.dialog.getByRole("option").nth(1).click();
  await expect.poll(async () => (await app.dialog.locator(".question").boundingBox()).width).toBeLessThan(561);
});

test("a panel that reports the width that it has leaves the dialog as it is", async () => {
  const app = await inPanel(WITH_SCHEMA);
  for (const width of [500, 100, -1, "wide"]) {
    await app.panel.evaluate((width) => send({ method: "ui/notifications/size-changed", params: { width } }), width);
  }
  await app.request("ping", {});
  expect(await widthOf(app.panel)).toBe(500);
});

test("the smallest window shows every seat and the button, and a larger one gives the map its size back", async () => {
  const app = await openLab({ servers: { demo: { command: "midcall", args: ["demo"] } }, viewport: SMALL });
  await app.startTool("demo", "pick_seat");
  const panel = await panelOf(app);
  const overflow = () => panel.evaluate(() => document.documentElement.scrollHeight - innerHeight);
  await expect.poll(overflow).toBe(0);
  for (const control of await panel.locator("input, button").all()) expect(await isInView(control)).toBe(true);

  await app.page.setViewportSize({ width: 1100, height: 800 });
  await expect.poll(() => panel.locator("html").getAttribute("data-cramped")).toBe(null);
  expect(await overflow()).toBe(0);
});
