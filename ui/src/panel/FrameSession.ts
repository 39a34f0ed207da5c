// The conversation with one sandboxed frame, whether a pack or a server supplied its page. It hears that frame only.

import { version } from "../../package.json";
import { asHostError, rpc } from "../api/host";
import type { FieldMessage, LinkModel } from "../api/types";
import { DARK } from "./hostContext";
import { type Fields, fieldsOf, textOf } from "./messages";

const PROTOCOL_VERSION = "2026-01-26";
/** Links and file dialogs that the person turned down, in a row. */
const MOST_REFUSALS = 5;
/** Escape takes the focus out of the frame. If the next one lands there this soon, the panel took the focus back. */
const TRAP_MS = 1500;

/** What an author wants to know. */
export type Report =
  | { type: "error"; message: string; stack: string }
  | { type: "console"; level: string; text: string; stack: string }
  | { type: "invalid"; result: string; errors: FieldMessage[] }
  | { type: "answer"; result: string }
  | { type: "fault"; fault: string };

/** A JSON-RPC error object, which reaches the page as it is. */
export class Refusal extends Error {
  constructor(readonly error: object) {
    super();
  }
}

function errorOf(failure: unknown): object {
  return failure instanceof Refusal ? failure.error : { code: -32603, message: asHostError(failure).message };
}

export interface FrameView {
  onHeight: (height: number) => void;
  onWidth?: (width: number) => void;
  /** It took the keyboard while it was parked, and has to go before it hears what is typed for something else. */
  onTrespass?: () => void;
  onEscape: () => void;
  /** Resolves to whether the person opened it. */
  onLink: (link: LinkModel) => Promise<boolean>;
  onReport: (report: Report) => void;
}

export abstract class FrameSession<View extends FrameView> {
  /** Its question is put off, or another is shown. It runs on, but can put nothing in front of the person. */
  isParked = false;
  protected readonly stopped = new AbortController();
  /** Added to the fault of a page that does not start. */
  protected lastError = "";
  protected started = false;
  /** There when the frame is asked a question. */
  protected readonly asking?: { guard: () => void };
  private readonly timer: number;
  private readonly awaited = new Map<unknown, (reply: Fields) => void>();
  private sent = 0;
  private loads = 0;
  private refusals = 0;
  private interrupting = false;
  private escapedAt = Number.NEGATIVE_INFINITY;

  constructor(
    protected readonly element: HTMLIFrameElement,
    protected readonly view: View,
    startSeconds: number,
  ) {
    const { signal } = this.stopped;
    window.addEventListener("message", (event) => this.receive(event), { signal });
    element.addEventListener("load", () => ++this.loads > 1 && this.navigated(), { signal });
    DARK.addEventListener("change", () => this.contextChanged(), { signal });
    const tooLate = (): void => this.fail(`It did not start within ${startSeconds} seconds. ${this.lastError}`);
    this.timer = window.setTimeout(tooLate, startSeconds * 1000);
  }

  /** `hostCapabilities`, for the params of `ui/initialize`. */
  protected abstract capabilities(params: Fields): object;
  /** `hostContext`. */
  protected abstract context(): object;
  /** The page has said that it is ready. */
  protected abstract start(): void;
  /** Tells the host that the frame is gone. */
  protected abstract release(fault: string | null): void;

  /** Ends the conversation. With a `fault`, a question falls back. */
  close(fault: string | null = null): void {
    if (this.stopped.signal.aborted) return;
    this.stopped.abort();
    clearTimeout(this.timer);
    this.release(fault);
    if (fault) this.view.onReport({ type: "fault", fault });
  }

  setParked(isParked: boolean): void {
    if (isParked === this.isParked) return;
    this.isParked = isParked;
    if (this.started) this.asking?.guard();
  }

  fail(fault: string): void {
    this.close(textOf(fault).trim());
  }

  /** Resolves to the whole reply, with its `result` or its `error`. */
  request(method: string, params: object): Promise<Fields> {
    const id = ++this.sent;
    this.post({ id, method, params });
    return new Promise((resolve) => this.awaited.set(id, resolve));
  }

  contextChanged(): void {
    if (this.started) this.post({ method: "ui/notifications/host-context-changed", params: this.context() });
  }

  protected post(message: object): void {
    // A sandboxed frame has no origin to name.
    if (!this.stopped.signal.aborted) this.element.contentWindow?.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }

  /** Resolves to nothing for a method that it does not know. */
  protected async requested(method: string, params: Fields): Promise<object | undefined> {
    switch (method) {
      case "ui/initialize":
        return {
          protocolVersion: PROTOCOL_VERSION,
          hostInfo: { name: "Midcall", version },
          hostCapabilities: this.capabilities(params),
          hostContext: this.context(),
        };
      case "ui/open-link":
        return (await this.openLink(params.url)) ? {} : { isError: true };
      case "ping":
        return {};
      default:
        return undefined;
    }
  }

  protected notified(method: string, params: Fields): void {
    if (method === "ui/notifications/initialized" && !this.started) {
      this.started = true;
      clearTimeout(this.timer);
      this.start();
    } else if (method === "ui/notifications/size-changed") {
      if (typeof params.height === "number" && Number.isFinite(params.height)) this.view.onHeight(params.height);
      if (typeof params.width === "number" && Number.isFinite(params.width)) this.view.onWidth?.(params.width);
    } else if (method === "midcall/has-keyboard") {
      if (this.isParked) this.view.onTrespass?.();
    } else if (method === "midcall/navigated") {
      this.navigated();
    } else if (method === "midcall/escape") {
      if (performance.now() - this.escapedAt < TRAP_MS) this.fail("It kept the keyboard to itself.");
      else this.view.onEscape();
      this.escapedAt = performance.now();
    }
  }

  /** Puts something in front of the person: one thing at a time, and not for ever against their will. */
  protected async interrupt<T>(show: () => Promise<T>, wasWanted: (outcome: T) => boolean): Promise<T> {
    if (this.isParked) throw new Error("The panel is not on screen.");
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

  private navigated(): void {
    this.fail("It tried to leave its page.");
  }

  private receive({ source, data }: MessageEvent): void {
    const message = fieldsOf(data);
    if (source === null || source !== this.element.contentWindow || message.jsonrpc !== "2.0") return;
    const { id, method, params } = message;
    if (typeof method !== "string") {
      this.awaited.get(id)?.(message);
      this.awaited.delete(id);
    } else if (typeof id === "string" || typeof id === "number") {
      this.requested(method, fieldsOf(params)).then(
        (result) => this.post(result ? { id, result } : { id, error: { code: -32601, message: "Method not found" } }),
        (failure: unknown) => this.post({ id, error: errorOf(failure) }),
      );
    } else {
      this.notified(method, fieldsOf(params));
    }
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
}
