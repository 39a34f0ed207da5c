// A server's own page answers one of its questions. This exchange is a draft (SEP-3118). All that the window knows of
// it is here, and the host's part is in `questions/page.rs`.

import { asHostError } from "../api/host";
import type { AppFrame } from "../api/types";
import { Asking } from "../panel/Asking";
import { KeptState } from "../panel/KeptState";
import { type Fields, fieldsOf } from "../panel/messages";
import { AppSession, type AppView } from "./AppSession";
import { askApps } from "./askApps";

const QUOTED_ERRORS = 3;

export class QuestionSession extends AppSession {
  protected override readonly asking: Asking;
  private readonly kept: KeptState;
  private takesQuestions = false;
  /** The draft has no way to say what was wrong with an answer. Midcall's own SDK reads that from `_meta`. */
  private hasOwnSdk = false;

  constructor(element: HTMLIFrameElement, frame: AppFrame, view: AppView) {
    super(element, frame, view);
    this.asking = new Asking(this, view, frame.subject, (result) => this.answer(result));
    this.kept = new KeptState(frame.frame, this.stopped.signal, (message) => this.post(message));
  }

  protected override capabilities(params: Fields): object {
    this.takesQuestions = Boolean(fieldsOf(params.appCapabilities).elicitation);
    this.hasOwnSdk = fieldsOf(params.appInfo).name === "@midcall/sdk";
    return { ...super.capabilities(params), elicitation: {} };
  }

  protected override requested(method: string, params: Fields): Promise<object | undefined> {
    return this.kept.serve(method, params, () => super.requested(method, params));
  }

  protected override notified(method: string, params: Fields): void {
    // The SDK of MCP Apps reports the width that a page has, which is no wish for more.
    super.notified(method, this.hasOwnSdk ? params : { ...params, width: undefined });
  }

  protected start(): void {
    if (this.takesQuestions) this.asking.start();
    else this.fail("It does not declare that it can answer questions.");
  }

  protected override release(fault: string | null): void {
    this.asking.stop();
    super.release(fault);
  }

  private async answer(result: string): Promise<void> {
    try {
      await askApps({ type: "answer", frame: this.frame.frame, result });
    } catch (failure) {
      const { fields } = asHostError(failure);
      if (fields.length === 0 || this.hasOwnSdk) throw failure;
      const errors = fields.map(({ field, message }) => (field ? `${field}: ${message}` : message));
      throw new Error(`Its answer was not valid, and was not sent. ${errors.slice(0, QUOTED_ERRORS).join(" ")}`);
    }
  }
}
