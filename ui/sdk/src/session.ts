// One frame's life: the handshake, then the question, which comes again for as long as its answer is invalid.

import { listen, notify, type Reply, request } from "./channel";
import { asData } from "./data";
import { enableForms } from "./forms";
import { applyTheme, type HostContext, keepFocusPlaced, reportError, reportSize, reportUncaughtErrors } from "./page";
import type { FieldError, PanelProps, PickFileOptions, Schema } from "./types";

/** What a panel may hand back, to keep its state when its props change. */
export interface Mounted<Props = PanelProps> {
  /** Gets new `errors`, or a new theme. Without it, a panel is mounted afresh when its answer is rejected. */
  update?: (props: Props) => void;
  unmount?: () => void;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement has to fit
type Outcome<Props> = Mounted<Props> | void;

export type Mount<Props = PanelProps> = (root: HTMLElement, props: Props) => Outcome<Props> | Promise<Outcome<Props>>;

interface Params {
  message?: string;
  requestedSchema?: Schema;
  handlerType?: string;
  _meta?: { handlerType?: string; "midcall/server"?: string; "midcall/errors"?: FieldError[] };
}

interface Shown {
  /** The params without the errors, which tells a repeat from another question. */
  identity: string;
  root: HTMLElement;
  props: PanelProps;
  reply: Reply;
  mounted?: Mounted;
}

const PROTOCOL_VERSION = "2026-01-26";
const PANEL_FAILED = -32603;

const panels = new Map<string, Mount>();
let context: HostContext = { theme: "light", locale: navigator.language };
let shown: Shown | undefined;

// On import, so that an error in the author's module is reported even when it comes before any registration.
reportUncaughtErrors();

export function register(handlerType: string, mount: Mount): void {
  if (panels.size === 0) void connect();
  panels.set(handlerType, mount);
}

/** Tells Midcall that the panel cannot go on, so that it shows the standard form. */
export function fail(error: unknown): void {
  const message = reportError(error);
  if (!shown) return;
  shown.identity = "";
  shown.reply.error(PANEL_FAILED, message);
}

async function connect(): Promise<void> {
  if (!document.body) await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
  if (window.parent === window) {
    document.body.append("This panel runs inside Midcall. Preview it with: midcall pack dev");
    return;
  }
  enableForms();
  keepFocusPlaced();
  listen((method, params, reply) => {
    if (method === "elicitation/create") ask(params as Params, reply);
    else if (method === "ui/notifications/host-context-changed") changeContext(params as Partial<HostContext>);
    else return false;
    return true;
  });
  const { hostContext } = await request<{ hostContext?: HostContext }>("ui/initialize", {
    protocolVersion: PROTOCOL_VERSION,
    appInfo: { name: "@midcall/sdk", version: "0.1.0" },
    appCapabilities: {},
  });
  changeContext(hostContext ?? {});
  notify("ui/notifications/initialized");
}

function changeContext(change: Partial<HostContext>): void {
  context = { ...context, ...change };
  applyTheme(context);
  update({});
}

function update(change: Partial<PanelProps>): void {
  if (!shown) return;
  shown.props = { ...shown.props, ...change, theme: context.theme, locale: context.locale };
  try {
    shown.mounted?.update?.(shown.props);
  } catch (error) {
    fail(error);
  }
}

function ask(params: Params, reply: Reply): void {
  const { "midcall/errors": errors = [], ...meta } = params._meta ?? {};
  const identity = JSON.stringify({ ...params, _meta: meta });
  if (shown?.identity === identity && shown.mounted?.update) {
    shown.reply = reply;
    update({ errors });
  } else {
    show(identity, { ...params, _meta: meta }, errors, reply);
  }
  // A frame that is not on screen yet gets no call from its observer.
  reportSize();
  sizeObserver.observe(document.documentElement);
}

const sizeObserver = new ResizeObserver(reportSize);

function show(identity: string, params: Params, errors: FieldError[], reply: Reply): void {
  const previous = shown;
  const { theme, locale } = context;
  const meta = params._meta ?? {};
  const current: Shown = {
    identity,
    reply,
    root: document.createElement("div"),
    props: {
      ...{ message: params.message ?? "", schema: params.requestedSchema, meta, errors, theme, locale },
      server: meta["midcall/server"] ?? "",
      accept: (content): void => current.reply.result({ action: "accept", content: asData(content ?? {}) }),
      decline: (): void => current.reply.result({ action: "decline" }),
      cancel: (): void => current.reply.result({ action: "cancel" }),
      openLink,
      pickFile,
    },
  };
  shown = current;
  function adopt(mounted: Outcome<PanelProps>): void {
    current.mounted = mounted ?? undefined;
  }
  try {
    previous?.root.remove();
    previous?.mounted?.unmount?.();
    const handlerType = meta.handlerType ?? params.handlerType ?? "";
    const mount = panels.get(handlerType);
    if (!mount)
      throw new Error(`The pack has no panel for "${handlerType}". It has: ${[...panels.keys()].join(", ")}.`);
    document.body.append(current.root);
    const mounting = mount(current.root, current.props);
    if (mounting instanceof Promise) mounting.then(adopt, (error) => shown === current && fail(error));
    else adopt(mounting);
  } catch (error) {
    fail(error);
  }
}

async function openLink(url: string): Promise<boolean> {
  const { isError } = await request<{ isError?: boolean }>("ui/open-link", { url: String(url) });
  return !isError;
}

async function pickFile({ title, multiple, directory, filters }: PickFileOptions = {}): Promise<string[]> {
  const { paths } = await request<{ paths: string[] }>("midcall/pick-file", { title, multiple, directory, filters });
  return paths;
}
