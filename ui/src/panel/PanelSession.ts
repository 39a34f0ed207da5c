// The conversation with one frame about one question. It hears that frame only, and answers through that frame's name.

import { version } from "../../package.json";
import { asHostError, rpc } from "../api/host";
import type { FieldMessage, LinkModel, PanelFrame } from "../api/types";
import { GUARD_MS, noteAnswer } from "../components/guard";
import { DARK, hostContext } from "./hostContext";
import { BadNumber, exactJson, type Fields, fieldsOf, fileChoiceOf, textOf } from "./messages";

const PROTOCOL_VERSION = "2026-01-26";
const START_MS = 5000;
const STACK_LINES = 8;
const MOST_INVALID_ANSWERS = 20;
/** Links and file dialogs that the person turned down, in a row. */
const MOST_REFUSALS = 5;
/** Escape takes the focus out of the frame. If the next one lands there this soon, the panel took the focus back. */
const TRAP_MS = 1500;

/** What an author wants to know. */
export type Report =
  | { type: "error"; message: string; stack: string }
  | { type: "invalid"; result: string; errors: FieldMessage[] }
  | { type: "answer"; result: string }
  | { type: "fault"; fault: string };

export interface SessionView {
  /** The question is in the panel, and after the guard it takes answers. */
  onPhase: (phase: "guarded" | "ready") => void;
  onHeight: (height: number) => void;
  onEscape: () => void;
  /** Resolves to whether the person opened it. */
  onLink: (link: LinkModel) => Promise<boolean>;
  onReport: (report: Report) => void;
}

export class PanelSession {
  private readonly stopped = new AbortController();
  private timer: number;
  private loads = 0;
  private guarded = true;
  /** The id of the last `elicitation/create`, and whether it still lacks its reply. */
  private asked = 0;
  private waits = false;
  private replyWasEarly = false;
  private invalidAnswers = 0;
  private refusals = 0;
  private interrupting = false;
  private escapedAt = Number.NEGATIVE_INFINITY;
  private lastError = "";

  constructor(
    private readonly element: HTMLIFrameElement,
    private readonly frame: PanelFrame,
    private readonly view: SessionView,
  ) {
    const { signal } = this.stopped;
    window.addEventListener("message", (event) => this.receive(event), { signal });
    element.addEventListener("load", () => ++this.loads > 1 && this.navigated(), { signal });
    DARK.addEventListener("change", () => this.themeChanged(), { signal });
    this.timer = window.setTimeout(() => this.fail(`It did not start within 5 seconds. ${this.lastError}`), START_MS);
  }

  /** Ends the conversation. With a `fault`, the question falls back. */
  close(fault: string | null = null): void {
    if (this.stopped.signal.aborted) return;
    this.stopped.abort();
    clearTimeout(this.timer);
    void rpc({ type: "closePanel", frame: this.frame.frame, fault });
    if (fault) this.view.onReport({ type: "fault", fault });
  }

  private fail(fault: string): void {
    this.close(textOf(fault).trim());
  }

  private navigated(): void {
    this.fail("It tried to leave its page.");
  }

  private themeChanged(): void {
    this.post({ method: "ui/notifications/host-context-changed", params: hostContext() });
  }

  private post(message: object): void {
    // A sandboxed frame has no origin to name.
    if (!this.stopped.signal.aborted) this.element.contentWindow?.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }

  private receive({ source, data }: MessageEvent): void {
    const message = fieldsOf(data);
    if (source === null || source !== this.element.contentWindow || message.jsonrpc !== "2.0") return;
    const { id, method, params } = message;
    if (typeof method !== "string") {
      if (this.waits && id === this.asked) void this.replied(message);
    } else if (typeof id === "string" || typeof id === "number") {
      this.requested(method, fieldsOf(params)).then(
        (result) => this.post(result ? { id, result } : { id, error: { code: -32601, message: "Method not found" } }),
        (error: unknown) => this.post({ id, error: { code: -32603, message: asHostError(error).message } }),
      );
    } else {
      this.notified(method, fieldsOf(params));
    }
  }

  private async requested(method: string, params: Fields): Promise<object | undefined> {
    switch (method) {
      case "ui/initialize":
        return {
          protocolVersion: PROTOCOL_VERSION,
          hostInfo: { name: "Midcall", version },
          hostCapabilities: { openLinks: {} },
          hostContext: hostContext(),
        };
      case "ui/open-link":
        return (await this.openLink(params.url)) ? {} : { isError: true };
      case "midcall/pick-file": {
        const request = { type: "pickFiles", frame: this.frame.frame, choice: fileChoiceOf(params) } as const;
        return {
          paths: await this.interrupt(
            () => rpc(request),
            (paths) => paths.length > 0,
          ),
        };
      }
      case "ping":
        return {};
      default:
        return undefined;
    }
  }

  private notified(method: string, params: Fields): void {
    if (method === "ui/notifications/initialized" && this.asked === 0) {
      this.start();
    } else if (method === "ui/notifications/size-changed") {
      if (typeof params.height === "number" && Number.isFinite(params.height)) this.view.onHeight(params.height);
    } else if (method === "midcall/error") {
      this.lastError = textOf(params.message);
      const stack = textOf(params.stack).replaceAll(this.frame.url, "panel").split("\n", STACK_LINES).join("\n");
      this.view.onReport({ type: "error", message: this.lastError, stack });
    } else if (method === "midcall/navigated") {
      this.navigated();
    } else if (method === "midcall/escape") {
      if (performance.now() - this.escapedAt < TRAP_MS) this.fail("It kept the keyboard to itself.");
      else this.view.onEscape();
      this.escapedAt = performance.now();
    }
  }

  private start(): void {
    clearTimeout(this.timer);
    this.ask();
    this.view.onPhase("guarded");
    this.timer = window.setTimeout(() => {
      this.guarded = false;
      this.view.onPhase("ready");
      if (this.replyWasEarly) this.ask();
    }, GUARD_MS);
  }

  private ask(errors?: FieldMessage[]): void {
    const { params } = this.frame;
    const _meta = errors ? { ...params._meta, "midcall/errors": errors } : params._meta;
    this.waits = true;
    this.post({ id: ++this.asked, method: "elicitation/create", params: { ...params, _meta } });
  }

  private async replied({ result, error }: Fields): Promise<void> {
    this.waits = false;
    if (error !== undefined && error !== null)
      return this.fail(textOf(fieldsOf(error).message) || "It reported an error.");
    // The click or key may have been meant for something else, so the answer is dropped and asked for again.
    this.replyWasEarly = this.guarded;
    if (this.guarded) return;
    let text: string;
    try {
      text = exactJson(result);
    } catch (cause) {
      if (cause instanceof BadNumber) return this.askAgain("", [{ field: cause.field, message: cause.message }]);
      return this.fail(`Its answer is not JSON: ${asHostError(cause).message}.`);
    }
    try {
      noteAnswer();
      await rpc({ type: "answerPanel", frame: this.frame.frame, result: text });
      this.view.onReport({ type: "answer", result: text });
    } catch (failure) {
      const { code, message, fields } = asHostError(failure);
      if (fields.length > 0) this.askAgain(text, fields);
      else if (code !== "gone") this.fail(message);
    }
  }

  private askAgain(result: string, errors: FieldMessage[]): void {
    this.view.onReport({ type: "invalid", result, errors });
    if (++this.invalidAnswers < MOST_INVALID_ANSWERS) this.ask(errors);
    else this.fail(`It gave ${MOST_INVALID_ANSWERS} invalid answers.`);
  }

  private async openLink(url: unknown): Promise<boolean> {
    try {
      if (typeof url !== "string") throw new Error("ui/open-link needs a url.");
      const consent = async (): Promise<boolean> => this.view.onLink(await rpc({ type: "readLink", url }));
      return await this.interrupt(consent, Boolean);
    } catch (failure) {
      this.view.onReport({ type: "error", message: textOf(asHostError(failure).message), stack: "" });
      return false;
    }
  }

  /** Puts something in front of the person: one thing at a time, and not for ever against their will. */
  private async interrupt<T>(show: () => Promise<T>, wasWanted: (outcome: T) => boolean): Promise<T> {
    if (this.refusals >= MOST_REFUSALS) this.fail("It kept asking for a link or a file.");
    if (this.interrupting || this.stopped.signal.aborted) throw new Error("A link or a file dialog is already open.");
    this.interrupting = true;
    try {
      const outcome = await show();
      this.refusals = wasWanted(outcome) ? 0 : this.refusals + 1;
      return outcome;
    } finally {
      this.interrupting = false;
    }
  }
}
