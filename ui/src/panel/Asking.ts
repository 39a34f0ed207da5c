// Puts one question to a frame, and asks again until the host takes its answer.

import { asHostError } from "../api/host";
import type { FieldMessage } from "../api/types";
import { GUARD_MS, noteAnswer } from "../components/guard";
import type { FrameSession, FrameView } from "./FrameSession";
import { BadNumber, exactJson, type Fields, fieldsOf, textOf } from "./messages";

const MOST_INVALID_ANSWERS = 20;

export interface AskingView extends FrameView {
  /** The question is in the frame, and after the guard it takes answers. */
  onPhase: (phase: "guarded" | "ready") => void;
}

export class Asking {
  private timer: number | undefined;
  private guarded = true;
  private replyWasEarly = false;
  private invalidAnswers = 0;

  constructor(
    private readonly session: FrameSession<FrameView>,
    private readonly view: AskingView,
    /** For `elicitation/create`. */
    private readonly params: { _meta: Fields },
    /** Gives the host the JSON text of the frame's reply. */
    private readonly answer: (result: string) => Promise<unknown>,
  ) {}

  start(): void {
    this.ask();
    this.guard();
  }

  /** For when it comes on screen, perhaps under a click meant for something else. A parked one stays guarded. */
  guard(): void {
    this.stop();
    this.guarded = true;
    this.view.onPhase("guarded");
    if (this.session.isParked) return;
    this.timer = window.setTimeout(() => {
      this.guarded = false;
      this.view.onPhase("ready");
      if (this.replyWasEarly) this.ask();
      this.replyWasEarly = false;
    }, GUARD_MS);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private ask(errors?: FieldMessage[]): void {
    const { params } = this;
    const _meta = errors ? { ...params._meta, "midcall/errors": errors } : params._meta;
    void this.session.request("elicitation/create", { ...params, _meta }).then((reply) => this.replied(reply));
  }

  private async replied({ result, error }: Fields): Promise<void> {
    if (error !== undefined && error !== null)
      return this.session.fail(textOf(fieldsOf(error).message) || "It reported an error.");
    // The click or key may have been meant for something else, so the answer is dropped and asked for again.
    this.replyWasEarly = this.guarded;
    if (this.guarded) return;
    let text: string;
    try {
      text = exactJson(result);
    } catch (cause) {
      if (cause instanceof BadNumber) return this.askAgain("", [{ field: cause.field, message: cause.message }]);
      return this.session.fail(`Its answer is not JSON: ${asHostError(cause).message}.`);
    }
    try {
      noteAnswer();
      await this.answer(text);
      this.view.onReport({ type: "answer", result: text });
    } catch (failure) {
      const { code, message, fields } = asHostError(failure);
      if (fields.length > 0) this.askAgain(text, fields);
      else if (code !== "gone") this.session.fail(message);
    }
  }

  private askAgain(result: string, errors: FieldMessage[]): void {
    this.view.onReport({ type: "invalid", result, errors });
    if (++this.invalidAnswers < MOST_INVALID_ANSWERS) this.ask(errors);
    else this.session.fail(`It gave ${MOST_INVALID_ANSWERS} invalid answers.`);
  }
}
