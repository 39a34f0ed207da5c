// What a frame leaves with the host for its question, which MCP Apps calls view state. Each window's frame gets it.

import { watchNews } from "../api/desktop";
import { asHostError, rpc } from "../api/host";
import { exactJson, type Fields, fieldsOf } from "./messages";

/** The host holds a frame to it. */
const CAPABILITY = { maxBytes: 1024 * 1024 };

type Served = Promise<object | undefined>;

export class KeptState {
  private text: string | null = null;
  /** Counts the frame's own changes, which outrank a reading that was already on its way. */
  private changes = 0;

  constructor(
    private readonly frame: string,
    signal: AbortSignal,
    post: (message: object) => void,
  ) {
    const stop = watchNews(async (news) => {
      if (news.type !== "elsewhere" || news.request.type !== "keepPanelState" || !(await this.read())) return;
      post({ method: "ui/notifications/host-context-changed", params: { viewState: this.value() } });
    });
    signal.addEventListener("abort", stop);
  }

  /** Serves its own request, adds to the greeting, and leaves the rest to `next`. */
  async serve(method: string, params: Fields, next: () => Served): Served {
    if (method === "ui/set-view-state") return this.keep(params.state).then(() => ({}));
    if (method !== "ui/initialize") return next();
    await this.read();
    const greeting = fieldsOf(await next());
    return {
      ...greeting,
      hostCapabilities: { ...fieldsOf(greeting.hostCapabilities), viewState: CAPABILITY },
      hostContext: { ...fieldsOf(greeting.hostContext), viewState: this.value() },
    };
  }

  private value(): unknown {
    return JSON.parse(this.text ?? "null");
  }

  /** Through the frame's own name, so that it can only be this question's. Resolves to whether it has changed. */
  private async read(): Promise<boolean> {
    const { changes } = this;
    // It fails only once the frame has lost its question.
    const text = await rpc({ type: "readPanelState", frame: this.frame }).catch(() => this.text);
    if (text === this.text || changes !== this.changes) return false;
    this.text = text;
    return true;
  }

  private async keep(state: unknown): Promise<void> {
    if (typeof state !== "object" || Array.isArray(state)) throw new Error("The state must be an object or null.");
    this.changes++;
    this.text = state === null ? null : exactJson(state);
    try {
      await rpc({ type: "keepPanelState", frame: this.frame, state: this.text });
    } catch (failure) {
      this.text = null;
      // A panel may well change its state as it answers.
      if (asHostError(failure).code !== "gone") throw failure;
    }
  }
}
