// A seeded person edits, puts off, reloads, stops and meets faults, with several calls at once. After each step the
// window and the server's ledger are compared with a model. MODEL_SEED picks another walk.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { randomFor } from "../soak/random.mjs";
import { openLab } from "./dialog.support.mjs";
import { scripted, scriptedOverHttp } from "./harness.mjs";
import { answerFor, Model } from "./model/model.mjs";
import { startProxy } from "./model/proxy.mjs";

const SEED = process.env.MODEL_SEED ?? "1";
const STEPS = 70;
const MOST_CALLS = 4;
/** A command that fails seven times in a row waits for the person. */
const MOST_CRASHES = 4;
const TOOLS = ["--tools", join(import.meta.dirname, "model/tools.mjs")];
const NOTICES = {
  notSent: "Your answer was not sent.",
  unsure: "Your answer may or may not have arrived.",
  restored: "This is what you typed earlier.",
  restoredUnsure: "This is your answer to an earlier call, which may have arrived.",
};

async function openOrders(protocol, transport) {
  const folder = mkdtempSync(join(tmpdir(), "midcall-model-"));
  const LEDGER = join(folder, "ledger");
  writeFileSync(LEDGER, "");
  vi.stubEnv("LEDGER", LEDGER);
  const proxy = transport === "HTTP" ? await startProxy(await scriptedOverHttp(...TOOLS)) : undefined;
  onTestFinished(() => {
    proxy?.close();
    rmSync(folder, { recursive: true });
  });
  const address = proxy ? { url: proxy.url } : { ...scripted(...TOOLS), env: { LEDGER } };
  const app = await openLab({ servers: { lab: { ...address, protocol } } });
  const ledger = () => readFileSync(LEDGER, "utf8").split("\n").filter(Boolean).map(JSON.parse);
  return { ...app, proxy, ledger };
}

/** The open dialog as the person sees it, or nothing. */
function readDialog({ page }) {
  return page.evaluate((notices) => {
    const dialog = document.querySelector(".question");
    if (!dialog) return undefined;
    const input = (index) => dialog.querySelector(`[data-field="${index}"] :is(input, textarea)`);
    const labelled = (boxes, start) => [...boxes].find((box) => box.labels[0].textContent.startsWith(start));
    return {
      message: dialog.querySelector("#question-message").textContent,
      fields: {
        note: input(0)?.value,
        count: input(1)?.value,
        gift: input(2)?.checked,
        deck: dialog.querySelector('[data-field="3"] :checked')?.labels[0].textContent,
      },
      remembers: labelled(dialog.querySelectorAll("[type=checkbox]"), "Remember")?.checked,
      notice: Object.keys(notices).find((kind) => dialog.textContent.includes(notices[kind])),
    };
  }, NOTICES);
}

function personAt(app, model, random) {
  const { page, dialog } = app;
  let [orders, crashes] = [0, 0];
  const card = ({ call }) => page.getByRole("article", { name: `Call ${call} of order`, exact: true });
  const isReady = () => app.ready();

  async function showCalls() {
    await page.getByRole("navigation").getByRole("button", { name: "Tools" }).click();
    await page.getByRole("searchbox").or(page.getByRole("combobox")).fill("order");
    await page.getByRole("option", { name: /^order/ }).click();
  }

  async function pressOnCard(question, name) {
    await showCalls();
    while (!(await card(question).isVisible())) await page.getByRole("button", { name: /more calls/ }).click();
    expect(await card(question).textContent()).toContain(question.tag);
    await card(question).getByRole("button", { name }).click();
  }

  async function send(fault) {
    const { fields } = await readDialog(app);
    if (app.proxy) app.proxy.fault = fault;
    const isUnsure = model.shown.notice === "unsure";
    await isReady();
    if (isUnsure) await app.textbox("Note").press("Enter");
    await app.button(isUnsure ? "Send again" : "Submit").click();
    return answerFor(fields);
  }

  async function attemptOf({ call }) {
    return (await app.waiting()).find((question) => question.call === call)?.attempt;
  }

  async function start() {
    const tag =
      model.interrupted.size > 0 && random.chance(0.7) ? random.pick([...model.interrupted.keys()]) : `n${++orders}x`;
    model.start(await app.startTool("lab", "order", { tag }), tag);
  }

  async function edit() {
    const change = random.pick([
      { note: random.pick(["Zoë 🧭", " two  spaces ", '"quoted" \\', "DE89 3704"]) + model.shown.tag },
      { count: String(random.between(-999, 999)) },
      { gift: !model.shown.fields.gift },
      { deck: random.pick(["lower", "main", "upper", "sun"].filter((deck) => deck !== model.shown.fields.deck)) },
    ]);
    if ("note" in change) await app.textbox("Note").fill(change.note);
    if ("count" in change) await app.textbox("Count").fill(change.count);
    if ("gift" in change) await dialog.getByRole("checkbox", { name: "Gift" }).click();
    if ("deck" in change) await dialog.locator("label").getByText(change.deck, { exact: true }).click();
    model.edit(change);
  }

  const withDialog = {
    edit,
    editAgain: edit,
    editOnceMore: edit,
    async remember() {
      await dialog.getByRole("checkbox", { name: /^Remember/ }).click();
      model.shown.remembers = !model.shown.remembers;
    },
    async later() {
      await app.button("Later").click();
      model.shown = undefined;
    },
    async laterAndStartAnother() {
      await withDialog.later();
      if (model.waiting.length < MOST_CALLS) await start();
    },
    reload: () => page.reload(),
    submit: async () => model.answer(await send()),
    async decline() {
      await isReady();
      await app.button("Decline").click();
      model.answer({ action: "decline" });
    },
    async submitIntoFault() {
      if (!app.proxy) {
        if (++crashes > MOST_CRASHES) return;
        await app.resultOf(await app.startTool("lab", "die_on_answer"));
        return model.crash(await send());
      }
      // A 2025 server that has the answer replies to the call, and that settles it.
      const fault = random.pick(["refused", "lost", "cut", ...(model.isModern ? ["late"] : [])]);
      const before = await attemptOf(model.shown);
      model.answer(await send(fault), fault);
      await expect.poll(() => attemptOf(model.shown)).toBe(before + 1);
      await isReady();
    },
  };
  withDialog.submitIntoAnotherFault = withDialog.submitIntoFault;

  const withCalls = {
    start: () => model.waiting.length < MOST_CALLS && start(),
    async open() {
      model.shown = random.pick(model.waiting);
      await pressOnCard(model.shown, "Answer");
    },
    async stop() {
      const question = random.pick(model.waiting);
      await pressOnCard(question, "Stop");
      model.stop(question);
      // Until the stopped call has its reply, a 2025 process might be asking for it.
      for (const _ of [1, 2]) await app.resultOf(await app.startTool("lab", "environment"));
    },
    reload: () => page.reload(),
    async crash() {
      if (app.proxy || ++crashes > MOST_CRASHES) return;
      await app.startTool("lab", "crash");
      model.crash();
    },
  };
  withCalls.openAnother = withCalls.open;

  return () => {
    const steps = model.shown ? withDialog : model.waiting.length > 0 ? withCalls : { start };
    const name = random.pick(Object.keys(steps));
    return { name, take: steps[name] };
  };
}

async function expectAsModelled(app, model, walk) {
  const { shown, waiting, ends, ledger } = model;
  const look = async () => {
    const { calls, questions } = await app.snapshot();
    return {
      dialog: await readDialog(app),
      waiting: questions.map(({ call }) => call),
      ends: ends.map(({ call }) => calls.find(({ id }) => id === call).state.type),
      ledger: app.ledger(),
    };
  };
  await expect.poll(look, { message: walk.join(", ") }).toEqual({
    dialog: shown && {
      message: `Order ${shown.tag}`,
      fields: shown.fields,
      remembers: shown.remembers,
      notice: shown.notice,
    },
    waiting: waiting.map(({ call }) => call),
    ends: ends.map(({ state }) => state),
    ledger,
  });
}

test.for([
  ["2025-11-25", "stdio"],
  ["2025-11-25", "HTTP"],
  ["2026-07-28", "stdio"],
  ["2026-07-28", "HTTP"],
])("in %s over %s, what is on screen is what is sent", { timeout: 300_000 }, async ([protocol, transport]) => {
  const app = await openOrders(protocol, transport);
  const model = new Model(protocol);
  const nextStep = personAt(app, model, randomFor(SEED, `${protocol} ${transport}`));
  const walk = [];
  while (walk.length < STEPS) {
    const { name, take } = nextStep();
    walk.push(name);
    await take();
    await expectAsModelled(app, model, walk);
  }

  if (model.shown) await app.button("Later").click();
  await app.page
    .getByRole("navigation")
    .getByRole("button", { name: /^Questions/ })
    .click();
  const rows = app.page.getByRole("list", { name: "Earlier" }).getByRole("listitem");
  const read = (row) =>
    `${row.querySelector("bdi").textContent}: ${row.querySelector(".questions-outcome").textContent}`;
  const shown = async () => (await Promise.all((await rows.all()).map((row) => row.evaluate(read)))).sort();
  await expect.poll(shown).toEqual(model.ends.map(({ tag, label }) => `Order ${tag}: ${label}`).sort());
  expect(Math.min(model.ledger.length, model.ends.length)).toBeGreaterThan(2);
});
