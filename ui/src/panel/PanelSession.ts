// The conversation with a pack's panel about one question. It answers through that frame's name.

import { rpc } from "../api/host";
import type { PanelFrame } from "../api/types";
import { Asking, type AskingView } from "./Asking";
import { FrameSession } from "./FrameSession";
import { hostContext } from "./hostContext";
import { KeptState } from "./KeptState";
import { type Fields, fileChoiceOf, textOf } from "./messages";

export type { Report } from "./FrameSession";

const START_SECONDS = 5;
const STACK_LINES = 40;

export class PanelSession extends FrameSession<AskingView> {
  protected override readonly asking: Asking;
  private readonly kept: KeptState;

  constructor(
    element: HTMLIFrameElement,
    private readonly frame: PanelFrame,
    view: AskingView,
  ) {
    super(element, view, START_SECONDS);
    this.asking = new Asking(this, view, frame.params, (result) =>
      rpc({ type: "answerPanel", frame: frame.frame, result }),
    );
    this.kept = new KeptState(frame.frame, this.stopped.signal, (message) => this.post(message));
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
    if (method !== "midcall/pick-file") return this.kept.serve(method, params, () => super.requested(method, params));
    const request = { type: "pickFiles", frame: this.frame.frame, choice: fileChoiceOf(params) } as const;
    return {
      paths: await this.interrupt(
        () => rpc(request),
        (paths) => paths.length > 0,
      ),
    };
  }

  protected override notified(method: string, params: Fields): void {
    const stack = textOf(params.stack).replaceAll(this.frame.url, "panel").split("\n", STACK_LINES).join("\n");
    if (method === "midcall/error") {
      this.lastError = textOf(params.message);
      this.view.onReport({ type: "error", message: this.lastError, stack });
    } else if (method === "midcall/console") {
      this.view.onReport({ type: "console", level: textOf(params.level), text: textOf(params.text), stack });
    } else {
      super.notified(method, params);
    }
  }
}
