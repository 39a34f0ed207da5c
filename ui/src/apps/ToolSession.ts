// The conversation with a tool's page about one call.

import type { AppFrame } from "../api/types";
import { type Fields, fieldsOf } from "../panel/messages";
import { AppSession, type AppView, type DisplayMode } from "./AppSession";

const LONGEST_CHAT_TEXT = 100_000;

/** What a page may do to the conversation that it is shown in. It may do so at any time, without the person. */
export interface AppChat {
  /** The page wants this said in the person's name. A rejection reaches the page as an error. */
  onMessage: (text: string) => void | Promise<void>;
  /** What the model should know from its next turn on. It replaces this page's last, and may be empty. */
  onModelContext: (content: string) => void;
}

/** Each is read when it is needed, so that it is never out of date. */
export interface ToolFacts {
  argumentsJson: string;
  resultJson: string | null;
  cancelled: string | null;
  chat: AppChat | undefined;
  /** Gives the mode that is then in force. */
  askForMode: (mode: DisplayMode) => DisplayMode;
  askToClose: () => void;
}

/** Throws for anything but text, which is all that the page was told it may send. */
function chatText(content: unknown, ...more: string[]): string {
  if (!Array.isArray(content)) throw new Error("content must be a list of blocks.");
  const texts = content.map(fieldsOf).map(({ type, text }) => {
    if (type === "text" && typeof text === "string") return text;
    throw new Error("Midcall takes only text blocks from an app.");
  });
  const whole = [...texts, ...more].join("\n\n");
  if (whole.length > LONGEST_CHAT_TEXT) throw new Error(`The text is over ${LONGEST_CHAT_TEXT} characters.`);
  return whole.replace(/\p{Cs}/gu, "\ufffd");
}

export class ToolSession extends AppSession {
  private hasEnd = false;

  constructor(
    element: HTMLIFrameElement,
    frame: AppFrame,
    view: AppView,
    private readonly facts: () => ToolFacts,
  ) {
    super(element, frame, view);
  }

  /** Tells the page how the call ended, once that is known. */
  tellEnd(): void {
    const { resultJson, cancelled } = this.facts();
    if (!this.started || this.hasEnd) return;
    this.hasEnd = resultJson !== null || cancelled !== null;
    if (resultJson !== null) this.post({ method: "ui/notifications/tool-result", params: JSON.parse(resultJson) });
    else if (cancelled !== null)
      this.post({ method: "ui/notifications/tool-cancelled", params: { reason: cancelled } });
  }

  setMode(mode: DisplayMode): void {
    if (mode === this.mode) return;
    this.mode = mode;
    this.contextChanged();
  }

  protected override capabilities(params: Fields): object {
    const ofChat = { message: { text: {} }, updateModelContext: { text: {}, structuredContent: {} } };
    return { ...super.capabilities(params), ...(this.facts().chat && ofChat) };
  }

  protected override context(): object {
    const tool: Fields = this.frame.subject;
    // The SDK would refuse the whole context for a tool that it cannot read.
    const toolInfo = fieldsOf(tool.inputSchema).type === "object" && { toolInfo: { tool } };
    return { ...super.context(), availableDisplayModes: ["inline", "fullscreen"], ...toolInfo };
  }

  protected start(): void {
    this.post({ method: "ui/notifications/tool-input", params: { arguments: JSON.parse(this.facts().argumentsJson) } });
    this.tellEnd();
    this.view.onPhase("ready");
  }

  protected override async requested(method: string, params: Fields): Promise<object | undefined> {
    const { chat, askForMode } = this.facts();
    if (method === "ui/request-display-mode" && (params.mode === "inline" || params.mode === "fullscreen")) {
      return { mode: askForMode(params.mode) };
    }
    if (chat && method === "ui/message") {
      await chat.onMessage(chatText(params.content));
      return {};
    }
    if (chat && method === "ui/update-model-context") {
      const structure = params.structuredContent ? [JSON.stringify(params.structuredContent)] : [];
      chat.onModelContext(chatText(params.content ?? [], ...structure));
      return {};
    }
    return super.requested(method, params);
  }

  protected override notified(method: string, params: Fields): void {
    if (method === "ui/notifications/request-teardown") this.facts().askToClose();
    else super.notified(method, params);
  }
}
