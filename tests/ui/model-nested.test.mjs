// A seeded person edits nested values, looks at their JSON and reloads. After each step the controls are compared with
// a model, and so is what the server gets in the end. MODEL_SEED picks another walk.
import { expect, test } from "vitest";
import { randomFor } from "../soak/random.mjs";
import { form, openLab } from "./dialog.support.mjs";
import { TRIP } from "./nested.support.mjs";

const SEED = process.env.MODEL_SEED ?? "1";
const QUESTIONS = 3;
const STEPS = 25;
const WORDS = ["Zoë 🧭", " two  spaces ", '"quoted" \\', "14", "null"];

/** The answer that the controls show, read without the app's own code. */
function readControls({ dialog }) {
  return dialog.evaluate((root) => {
    const all = (within, label) => [...within.querySelectorAll(`[aria-label^="${label}"]`)];
    const typed = (within, label) => within.querySelector(`input[aria-label="${label}"]`)?.value || undefined;
    const number = (label) => typed(root, label) && Number(typed(root, label));
    const stops = all(root, "Stops ").map((stop) => ({
      city: typed(stop, "City"),
      booked: stop.querySelector("[type=checkbox]").checked,
    }));
    const labels = all(root, "Labels name ").map(({ value }) => [value, typed(root, value) ?? ""]);
    const kind = root.querySelector('[aria-label="Payment"] :checked')?.labels[0].textContent;
    return {
      owner: { name: typed(root, "Name"), age: number("Age") },
      stops: stops.length > 0 ? stops : undefined,
      labels: labels.length > 0 ? Object.fromEntries(labels) : undefined,
      pay: kind && { kind, holder: typed(root, "holder"), amount: number("amount") },
    };
  });
}

function stepsFor(app, model, random) {
  const { page, dialog, button, textbox } = app;
  const stop = (row) => dialog.getByRole("group", { name: `Stops ${row + 1}`, exact: true });
  const anyRow = (rows) => random.between(0, rows.length - 1);
  let keys = 0;

  async function fill(box, value) {
    await box.fill(String(value ?? ""));
    return value;
  }

  const steps = {
    async name() {
      model.owner.name = await fill(textbox("Name"), random.pick(WORDS));
    },
    async age() {
      model.owner.age = await fill(textbox("Age"), random.pick([undefined, 0, random.between(-99, 99)]));
    },
    async addStop() {
      const rows = model.stops ?? [];
      await button("Add to Stops").click();
      model.stops = [
        ...rows,
        { city: await fill(stop(rows.length).getByLabel("City"), random.pick(WORDS)), booked: false },
      ];
    },
    async book() {
      if (!model.stops) return steps.addStop();
      const row = anyRow(model.stops);
      await stop(row).getByRole("checkbox").click();
      model.stops[row].booked = !model.stops[row].booked;
    },
    async removeStop() {
      if (!model.stops) return steps.addStop();
      const row = anyRow(model.stops);
      await button(`Remove Stops ${row + 1}`).click();
      model.stops = model.stops.length > 1 ? model.stops.toSpliced(row, 1) : undefined;
    },
    async addLabel() {
      await button("Add to Labels").click();
      const key = await fill(textbox(`Labels name ${Object.keys(model.labels ?? {}).length + 1}`), `k${++keys}`);
      model.labels = { ...model.labels, [key]: await fill(textbox(key), random.pick([...WORDS, ""])) };
    },
    async removeLabel() {
      if (!model.labels) return steps.addLabel();
      const items = Object.entries(model.labels);
      const row = anyRow(items);
      await button(`Remove Labels ${row + 1}`).click();
      model.labels = items.length > 1 ? Object.fromEntries(items.toSpliced(row, 1)) : undefined;
    },
    async pay() {
      const kind = random.pick(["card", "cash"]);
      await dialog.getByRole("radio", { name: kind }).check();
      const [key, value] = kind === "card" ? ["holder", random.pick(WORDS)] : ["amount", random.between(0, 99)];
      model.pay = { kind, [key]: await fill(textbox(key), random.chance(0.8) ? value : undefined) };
    },
    async clearPay() {
      if (!model.pay) return steps.pay();
      await button("Clear Payment").click();
      model.pay = undefined;
    },
    async throughJson() {
      const name = random.pick(Object.keys(TRIP));
      const { title } = TRIP[name];
      await button(`Edit as JSON: ${title}`).click();
      const json = await textbox(title).inputValue();
      expect(json ? JSON.parse(json) : undefined).toEqual(model[name]);
      // A changed text has to be read again, where an unchanged one would only be swapped back.
      await textbox(title).fill(`${json} `);
      await button(`Edit as form: ${title}`).click();
      await button(`Edit as JSON: ${title}`).waitFor();
    },
    async reload() {
      const isSaved = async () => {
        const [question] = await app.waiting();
        const json = async ([field, input]) => {
          const form = { type: "question", id: question.id };
          const { text } = input.type === "json" ? {} : await app.rpc({ type: "switchView", form, field, input });
          return [question.body.form.fields[field].name, text === "" ? undefined : JSON.parse(text ?? "null")];
        };
        return Object.fromEntries(await Promise.all(question.body.draft.map(json)));
      };
      await expect.poll(isSaved).toEqual(model);
      await page.reload();
      await app.ready();
    },
  };
  return steps;
}

test("in nested values, what is on screen is what is sent", { timeout: 300_000 }, async () => {
  const app = await openLab();
  const random = randomFor(SEED, "nested");
  for (let question = 0; question < QUESTIONS; question++) {
    app.call = await app.start(form(TRIP, ["owner"], `Trip ${question}`));
    await app.dialog.getByText(`Trip ${question}`).waitFor();
    await app.ready();
    const model = { owner: {} };
    const steps = stepsFor(app, model, random);
    const walk = ["name", ...Array.from({ length: STEPS }, () => random.pick(Object.keys(steps)))];
    for (const [done, name] of walk.entries()) {
      await steps[name]();
      await expect.poll(() => readControls(app), { message: walk.slice(0, done + 1).join(", ") }).toEqual(model);
    }
    expect(await app.submit(), walk.join(", ")).toEqual(model);
  }
});
