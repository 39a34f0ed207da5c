// The conversation with a pack's panel about one question. It answers through that frame's name.

import { rpc } from "../api/host";
import type { PanelFrame } from "../api/types";
import { Asking, type AskingView } from "./Asking";
import { FrameSession } from "./FrameSession";
import { hostContext } from "./hostContext";
import { type Fields, fileChoiceOf, textOf } from "./messages";

export type { Report } from "./FrameSession";

const START_SECONDS = 5;
const STACK_LINES = 8;

export class PanelSession extends FrameSession<AskingView> {
  private readonly asking: Asking;

  constructor(
    element: HTMLIFrameElement,
    private readonly frame: PanelFrame,
    view: AskingView,
  ) {
    super(element, view, START_SECONDS);
    this.asking = new Asking(this, view, frame.params, (result) =>
      rpc({ type: "answerPanel", frame: frame.frame, result }),
    );
  }

  protected capabilities(): object {
    return { openLinks: {} };
  }

  protected context(): object {
    return hostContext();
  }

  protected start(): void {
    this.asking.start();
  }

  protected release(fault: string | null): void {
    this.asking.stop();
    void rpc({ type: "closePanel", frame: this.frame.frame, fault });
  }

  protected override async requested(method: string, params: Fields): Promise<object | undefined> {
    if (method !== "midcall/pick-file") return super.requested(method, params);
    const request = { type: "pickFiles", frame: this.frame.frame, choice: fileChoiceOf(params) } as const;
    return {
      paths: await this.interrupt(
        () => rpc(request),
        (paths) => paths.length > 0,
      ),
    };
  }

  protected override notified(method: string, params: Fields): void {
    if (method === "midcall/error") {
      this.lastError = textOf(params.message);
      const stack = textOf(params.stack).replaceAll(this.frame.url, "panel").split("\n", STACK_LINES).join("\n");
      this.view.onReport({ type: "error", message: this.lastError, stack });
    } else {
      super.notified(method, params);
    }
  }
}
