// What the window must show and the server must have, after each thing that the person does or that goes wrong.
import { isDeepStrictEqual } from "node:util";

const EMPTY = { note: "", count: "15", gift: false, deck: "main" };

export function answerFor({ note, count, gift, deck }) {
  return { action: "accept", content: { ...(note && { note }), count: Number(count), gift, deck } };
}

export class Model {
  /** Each is { call, tag, fields, isTouched, remembers, notice, doubted }. */
  waiting = [];
  shown = undefined;
  ledger = [];
  /** The label under Questions, and the state of the call, for each that has ended. */
  ends = [];
  /** By tag: the orders that were cut short, and what a repeat of each starts with. */
  interrupted = new Map();

  constructor(protocol) {
    this.isModern = protocol > "2026";
  }

  start(call, tag) {
    const draft = this.interrupted.get(tag);
    this.interrupted.delete(tag);
    this.shown = { call, tag, fields: EMPTY, remembers: false, doubted: [], ...draft };
    this.waiting.push(this.shown);
  }

  edit(change) {
    Object.assign(this.shown, { fields: { ...this.shown.fields, ...change }, isTouched: true });
  }

  /** `fault` is one of the proxy's. */
  answer(answer, fault) {
    const question = this.shown;
    if (!fault || fault === "late") this.ledger.push({ tag: question.tag, answer });
    if (fault) {
      if (fault !== "refused") question.doubted.push(answer);
      question.notice = question.doubted.length > 0 ? "unsure" : "notSent";
      return;
    }
    const isContested = question.doubted.some((other) => !isDeepStrictEqual(other, answer));
    const received = answer.action === "accept" ? "Answered" : "Declined";
    this.#end(question, isContested ? "May have arrived" : received, "done");
  }

  stop(question) {
    // An answer that may have arrived is only offered after the person has stopped its call.
    if (question.doubted.length === 0) this.#keep(question, "restored");
    this.#end(question, question.doubted.length > 0 ? "May have arrived" : "Withdrawn", "stopped");
  }

  /** With an `answer`, the server dies having read that. */
  crash(answer) {
    for (const question of this.waiting) {
      const isRead = answer && question === this.shown;
      if (isRead) this.ledger.push({ tag: question.tag, answer });
      this.#keep(question, isRead ? "restoredUnsure" : "restored");
    }
    const read = answer && this.shown;
    for (const question of this.waiting) {
      this.#end(question, question === read ? "May have arrived" : "Withdrawn", "failed");
    }
  }

  #keep({ tag, fields, isTouched, notice }, restored) {
    const stillUnsure = notice === "restoredUnsure" ? notice : restored;
    this.interrupted.set(tag, isTouched ? { fields, isTouched, notice: stillUnsure } : {});
  }

  #end(question, label, state) {
    this.waiting = this.waiting.filter((other) => other !== question);
    if (this.shown === question) this.shown = undefined;
    this.ends.push({ call: question.call, tag: question.tag, label, state });
  }
}
