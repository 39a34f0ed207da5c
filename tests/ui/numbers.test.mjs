// A number keeps every digit on each way through the window, or is refused with the cause.
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { MIDCALL } from "../clients/agent.mjs";
import { goTo, runTool, shown } from "./app.steps.mjs";
import { descriptionOf, form, openLab } from "./dialog.support.mjs";
import { nodeServer } from "./harness.mjs";
import { inPanel, openWithPack, WITH_SCHEMA } from "./panel.support.mjs";

const WEI = "1234567890123456789012";
const RATE = "0.1234567890123456789012345";
const SENT = `{"wei":${WEI},"rate":${RATE}}`;
const AMOUNTS = `[${WEI},-9223372036854775809,12345678901234567.89,1e+400]`;

const openDigits = (era, entry) => openLab({ servers: { lab: { ...nodeServer("digits.mjs", era), ...entry } } });
const textOf = async (app, call) => (await app.resultOf(call)).blocks[0].text;

async function exported(app, request) {
  const path = join(app.home, "export.json");
  writeFileSync(join(app.home, "chosen.json"), JSON.stringify([path]));
  await app.rpc(request);
  return readFileSync(path, "utf8");
}

/** An AI app that writes and reads its frames as text. Resolves to the function that makes a request. */
async function connectRaw(home) {
  const env = { ...process.env, MIDCALL_HOME: home };
  const child = spawn(MIDCALL, ["gateway"], { env, stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());
  const waiting = [];
  createInterface({ input: child.stdout }).on("line", (line) => waiting[JSON.parse(line).id]?.(line));
  const request = (method, params) =>
    new Promise((resolve) => {
      const id = waiting.push(resolve) - 1;
      child.stdin.write(`{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}\n`);
    });
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "Raw", version: "1" } };
  await request("initialize", JSON.stringify(hello));
  child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  return request;
}

test("arguments and results keep their digits in Tools, Run again, Activity and its export", async () => {
  const app = await openDigits("2026-07-28");
  const card = await runTool(app.page, "pay", { rate: RATE });
  await shown(card).toContain(SENT);
  await card.getByText("Structured content").click();
  expect((await card.innerText()).replace(/\s/g, "")).toContain(AMOUNTS);
  await card.getByRole("button", { name: "Run again" }).click();
  await expect.poll(async () => (await app.snapshot()).calls.length).toBe(2);

  await goTo(app.page, "Activity");
  await shown(app.page.getByRole("main")).toContain(RATE);
  await app.page.getByRole("button", { name: "Run again" }).click();
  await expect.poll(async () => (await app.snapshot()).calls.length).toBe(3);
  for (const { id } of (await app.snapshot()).calls) expect(await textOf(app, id)).toContain(SENT);
  const file = await exported(app, { type: "exportActivity", id: null, filter: { query: "" } });
  expect([file.includes(SENT), file.includes(AMOUNTS), /1\.2345\d*e/.test(file)]).toEqual([true, true, false]);
});

test.each(["2025-11-25", "2026-07-28"])("a question and its remembered answer keep their digits in %s", async (era) => {
  const app = await openDigits(era);
  const first = await app.startTool("lab", "ask");
  await app.ready();
  expect(await app.textbox("wei").inputValue()).toBe(WEI);
  expect(await descriptionOf(app.textbox("wei"))).toContain(`up to ${WEI}0`);
  await app.textbox("rate").fill(RATE);
  await app.dialog.getByRole("checkbox", { name: /^Remember/ }).check();
  await app.button("Submit").click();
  expect(await textOf(app, first)).toContain(SENT);

  await expect.poll(() => exported(app, { type: "exportMemory", filter: { query: "" } })).toContain(RATE);
  const second = await app.startTool("lab", "ask");
  await app.ready();
  await app.button("Submit").click();
  expect(await textOf(app, second)).toContain(SENT);
});

test("an AI app's list, reviewed call, result and error keep their digits", async () => {
  const app = await openDigits("2026-07-28", { gateway: true, review: { pay: true } });
  const request = await connectRaw(app.home);
  await expect.poll(() => request("tools/list", "{}")).toContain(`"default":${WEI}`);
  expect(await request("tools/call", '{"name":"lab__fail","arguments":{}}')).toContain(AMOUNTS);

  const reply = request("tools/call", `{"name":"lab__pay","arguments":{"wei":${WEI},"rate":1}}`);
  const review = app.page.getByRole("dialog");
  expect(await review.getByRole("textbox", { name: "wei" }).inputValue()).toBe(WEI);
  await review.getByRole("textbox", { name: "rate" }).fill(RATE);
  await review.getByRole("button", { name: "Run", disabled: false }).click();
  expect(JSON.parse(await reply).result.content[0].text).toContain(SENT);
  expect(await reply).toContain(AMOUNTS);
});

test("a question with a number that a panel would round gets the standard form, and says why", async () => {
  const app = await openWithPack();
  const request = { ...WITH_SCHEMA, ...form({ wei: { type: "integer", default: "WEI" } }) };
  await app.start(JSON.stringify(request).replace('"WEI"', WEI));
  await app.dialog.getByText(`holds the number ${WEI}, which a panel would round`).waitFor();
  expect(await app.textbox("wei").inputValue()).toBe(WEI);
});

test("a panel is asked again for a number that JavaScript has spoiled, and may answer with a BigInt", async () => {
  const app = await inPanel({ ...WITH_SCHEMA, ...form({ wei: { type: "integer" } }) });
  const answer = (wei) => app.panel.evaluate(`reply({ action: "accept", content: { wei: ${wei} } })`);
  await answer(WEI);
  await app.dialog.getByText("wei: This panel cannot give so large a number exactly").waitFor();
  await expect.poll(() => app.panel.evaluate(() => asked().length)).toBe(2);
  await answer("NaN");
  await app.dialog.getByText("wei: Enter a number").waitFor();
  await expect.poll(() => app.panel.evaluate(() => asked().length)).toBe(3);
  await answer(`${WEI}n`);
  await app.resultOf(app.call);
  const file = await exported(app, { type: "exportActivity", id: null, filter: { query: "" } });
  expect(file).toContain(`{"wei":${WEI}}`);
});
