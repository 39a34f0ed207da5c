// The conversation with a server's own page. Its requests to that server are passed on for the host to judge.

import type { AppFrame } from "../api/types";
import type { AskingView } from "../panel/Asking";
import { FrameSession, Refusal } from "../panel/FrameSession";
import { exactJson, type Fields, textOf } from "../panel/messages";
import { appContext } from "./appContext";
import { askApps } from "./askApps";

const START_SECONDS = 15;
const TEARDOWN_MS = 1000;
const RELAYED = ["tools/call", "resources/read", "resources/list"];
export const GREATEST_HEIGHT = 720;

export type DisplayMode = "inline" | "fullscreen";

/** What the page's policy has stopped: `eval` or a worker, or else a request to this site. */
export type Blocked = { type: "dynamicCode" } | { type: "site"; site: string };

export interface AppView extends AskingView {
  onLog: (line: string) => void;
  onBlocked: (blocked: Blocked) => void;
}

/** Nothing for what no permission could allow, such as a form's target. */
function blockedIn({ effectiveDirective, blockedURI }: Fields): Blocked | undefined {
  const [directive, address] = [textOf(effectiveDirective), textOf(blockedURI)];
  const site = address.match(/^(https?|wss?):\/\/[^/]+/)?.[0];
  if (site) return { type: "site", site };
  const isCode = /^(script|worker|child)-src/.test(directive) && /^(eval|wasm-eval|blob|data)\b/.test(address);
  return isCode ? { type: "dynamicCode" } : undefined;
}

export abstract class AppSession extends FrameSession<AppView> {
  protected mode: DisplayMode = "inline";
  private readonly resizing: ResizeObserver;

  constructor(
    element: HTMLIFrameElement,
    protected readonly frame: AppFrame,
    view: AppView,
  ) {
    super(element, view, START_SECONDS);
    let told = "";
    this.resizing = new ResizeObserver(() => {
      if (this.isParked) return;
      const room = JSON.stringify(this.room());
      if (room !== told) this.contextChanged();
      told = room;
    });
    this.resizing.observe(element);
  }

  /** Gives the page a moment to save its work, before the frame goes. */
  async tearDown(): Promise<void> {
    if (!this.started) return;
    const tooLate = new Promise((resolve) => setTimeout(resolve, TEARDOWN_MS));
    await Promise.race([this.request("ui/resource-teardown", {}), tooLate]);
  }

  protected capabilities(_params: Fields): object {
    return { openLinks: {}, serverTools: {}, serverResources: {}, logging: {} };
  }

  protected context(): object {
    return {
      ...appContext(),
      displayMode: this.mode,
      availableDisplayModes: ["inline"],
      containerDimensions: this.room(),
    };
  }

  protected release(fault: string | null): void {
    this.resizing.disconnect();
    void askApps({ type: "close", frame: this.frame.frame, fault });
  }

  protected override async requested(method: string, params: Fields): Promise<object | undefined> {
    if (method === "ui/request-display-mode") return { mode: this.mode };
    if (!RELAYED.includes(method)) return super.requested(method, params);
    const reply = await askApps({ type: "relay", frame: this.frame.frame, method, params: exactJson(params) });
    const { result, error }: { result?: object; error?: object } = JSON.parse(reply);
    if (error) throw new Refusal(error);
    return result;
  }

  protected override notified(method: string, params: Fields): void {
    if (method === "notifications/message") {
      const { level, data } = params;
      this.view.onLog(textOf(`${textOf(level)}: ${typeof data === "string" ? data : JSON.stringify(data)}`));
    } else if (method === "midcall/blocked") {
      const blocked = blockedIn(params);
      if (blocked) this.view.onBlocked(blocked);
    } else {
      super.notified(method, params);
    }
  }

  private room(): object {
    const { clientWidth: width, clientHeight: height } = this.element;
    return this.mode === "fullscreen" ? { width, height } : { width, maxHeight: GREATEST_HEIGHT };
  }
}
