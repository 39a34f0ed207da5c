import { expect, test } from "vitest";
import { asked, openLab } from "./dialog.support.mjs";
import { scripted } from "./harness.mjs";

const ADDRESS = "https://login.calendar.example/connect?flow=a1";
const link = (url) => ({ mode: "url", message: "Connect your calendar", url, elicitationId: "e1" });
const buttons = (app) => app.dialog.getByRole("button").allTextContents();

test.each(["2025", "2026"])("a link opens only after consent, in the %s era", async (era) => {
  const app = await asked(link(ADDRESS), { servers: { lab: scripted("--era", era) } });
  const address = app.dialog.getByText(ADDRESS, { exact: true });
  expect(await address.getByRole("strong").textContent()).toBe("calendar.example");
  expect(await buttons(app)).toEqual(["Later", "Cancel", "Decline", "Open in browser"]);
  expect(await app.axeViolations()).toEqual([]);
  await app.page.keyboard.press("Enter");
  expect(app.openedLinks()).toEqual([]);

  await app.button("Open in browser").click();
  await expect.poll(app.openedLinks).toEqual([ADDRESS]);
  expect(await app.answerTo(app.call)).toMatchObject({ action: "accept" });
  await app.dialog.waitFor({ state: "detached" });
});

test("a declined link opens nothing", async () => {
  const app = await asked(link(ADDRESS));
  await app.button("Decline").click();
  expect(await app.answerTo(app.call)).toEqual({ action: "decline" });
  expect(app.openedLinks()).toEqual([]);
});

test("a misleading address shows its real domain and each warning", async () => {
  const app = await asked(link("http://bank.example@xn--bnk-6cd.example/pay"), { colorScheme: "dark" });
  expect(await app.dialog.getByRole("strong").textContent()).toBe("xn--bnk-6cd.example");
  const { warnings } = (await app.waiting())[0].body.link;
  expect(warnings).toHaveLength(3);
  for (const warning of warnings) await app.dialog.getByText(warning).waitFor();
  expect(await app.axeViolations()).toEqual([]);
});

test("an opened link waits with Open again and Copy link, and the call goes on after Continue", async () => {
  const app = await openLab({ servers: { lab: scripted("--era", "2025") } });
  const call = await app.startTool("lab", "link_required", { url: ADDRESS });
  await app.button("Open in browser").click();
  await app.button("Open again").click();
  await expect.poll(app.openedLinks).toEqual([ADDRESS, ADDRESS]);
  expect(await buttons(app)).toEqual(["Open again", "Copy link", "Later", "Cancel", "Continue"]);
  await app.button("Copy link").click();
  await expect.poll(() => app.page.evaluate(() => navigator.clipboard.readText())).toBe(ADDRESS);
  expect(await app.axeViolations()).toEqual([]);
  await app.button("Continue").click();
  expect((await app.resultOf(call)).blocks).toEqual([{ type: "text", text: "run 2" }]);
  expect(app.openedLinks()).toHaveLength(2);
});

const round = {
  resultType: "input_required",
  inputRequests: { page: { method: "elicitation/create", params: link(ADDRESS) } },
};

test.each([
  ["2025", "link_required", { url: ADDRESS, times: 2 }],
  ["2026", "reply", { result: round }],
])("a page that is still unfinished after Continue says so, in the %s era", async (era, tool, args) => {
  const app = await openLab({ servers: { lab: scripted("--era", era) } });
  const notice = app.dialog.getByRole("alert").getByText("This page is not finished yet.");
  await app.startTool("lab", tool, args);
  await app.button("Open in browser").click();
  await app.dialog.getByRole("button", { name: "Continue", disabled: false }).waitFor();
  expect(await notice.count()).toBe(0);
  await app.button("Continue").click();
  await notice.waitFor();
  expect(await buttons(app)).toEqual(["Open again", "Copy link", "Later", "Cancel", "Continue"]);
  expect([app.openedLinks(), await app.axeViolations()]).toEqual([[ADDRESS], []]);
});
