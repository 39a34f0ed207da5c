// What a panel leaves with the host for its question, which MCP Apps calls view state. Each window's frame gets it.

import { watchNews } from "../api/desktop";
import { asHostError, rpc } from "../api/host";
import type { PanelFrame } from "../api/types";
import { exactJson } from "./messages";

/** For `hostCapabilities`. The host holds a panel to it. */
export const VIEW_STATE = { maxBytes: 1024 * 1024 };

export class KeptState {
  private text: string | null;
  /** Counts the frame's own changes, which outrank a reading that was already on its way. */
  private changes = 0;

  constructor(
    private readonly frame: PanelFrame,
    signal: AbortSignal,
    onChangeElsewhere: () => void,
  ) {
    this.text = frame.state;
    const stop = watchNews(async (news) => {
      if (news.type !== "elsewhere" || news.request.type !== "keepPanelState") return;
      const { changes } = this;
      // Through this frame's own name, so that it can only be this question's. That fails once the question has ended.
      const text = await rpc({ type: "readPanelState", frame: frame.frame }).catch(() => this.text);
      if (text === this.text || changes !== this.changes) return;
      this.text = text;
      onChangeElsewhere();
    });
    signal.addEventListener("abort", stop);
  }

  /** For `hostContext.viewState`. */
  value(): unknown {
    return JSON.parse(this.text ?? "null");
  }

  async keep(state: unknown): Promise<void> {
    if (typeof state !== "object" || Array.isArray(state)) throw new Error("The state must be an object or null.");
    this.changes++;
    this.text = state === null ? null : exactJson(state);
    try {
      await rpc({ type: "keepPanelState", frame: this.frame.frame, state: this.text });
    } catch (failure) {
      this.text = null;
      // A panel may well change its state as it answers.
      if (asHostError(failure).code !== "gone") throw failure;
    }
  }
}
