// Gives Midcall something to remember.
import { expect } from "vitest";
import { goTo } from "./app.steps.mjs";
import { form, openLab } from "./dialog.support.mjs";

export const SEAT = { type: "string", title: "Seat", enum: ["w", "a"], enumNames: ["Window", "Aisle"] };
export const TRAVELLERS = { type: "integer", title: "Travellers", minimum: 1 };
export const CITY = { type: "string", title: "City" };
export const BOOKING = form({ seat: SEAT, travellers: TRAVELLERS, city: CITY }, ["seat"], "Book the flight");

export const KEPT = { remember: true };

export const text = (typed) => ({ type: "text", text: typed });
const number = (value) => ({ type: "number", text: String(value), decimal: "." });
export const WINDOW_FOR_TWO = [{ type: "choice", picked: [0] }, number(2), text("Kyoto")];

export async function openMemoryLab(options) {
  const app = await openLab(options);
  const summary = app.dialog.getByRole("group", { name: "Known answers" });
  return {
    ...app,
    summary,
    /** The summary's sources and values, in their order. */
    summarised: () => summary.locator("span.small, li").allTextContents(),

    /** A field's offers in their order, each group after the name of its source. */
    offered: (label) =>
      app.dialog
        .getByRole("toolbar", { name: `Offers for ${label}` })
        .locator("bdi.offer-source, button")
        .allTextContents(),

    /** Shows `request`, ready to be answered. */
    async ask(request, where) {
      this.call = await app.start(request, where);
      await app.ready();
    },

    /** Shows a question that was put off, unless it is on screen. */
    async reopen(message) {
      await app.page.getByRole("button", { name: /^Questions/ }).waitFor();
      if (!(await app.dialog.count())) {
        await goTo(app.page, "Questions");
        await app.page.getByRole("button", { name: `Answer: ${message}` }).click();
      }
      await app.ready();
    },

    /** Presses a key, and returns what reached the server once the dialog has gone. */
    async answerBy(key) {
      await app.page.keyboard.press(key);
      return this.answered();
    },

    async answered() {
      const answer = await app.answerTo(this.call);
      await app.dialog.waitFor({ state: "detached" });
      return answer;
    },

    /** Asks `request` and submits an input for each field, behind the window's back. */
    async teach(request, inputs, { remember = false, standing = null, ...where } = {}) {
      this.call = await app.start(request, where);
      await expect.poll(app.waiting).toHaveLength(1);
      const [{ id }] = await app.waiting();
      const answer = { type: "submit", draft: [...inputs.entries()] };
      await app.rpc({ type: "answerAndKeep", id, answer, keep: { remember, standing } });
      await this.answered();
    },

    /** What the host remembers, as "lasting: text". */
    async remembered() {
      const { entries } = await app.rpc({ type: "listMemory", filter: { query: "", server: null }, limit: 100 });
      return entries.map((entry) => `${entry.id.lasting}${entry.standing ? " standing" : ""}: ${entry.text}`).sort();
    },
  };
}
