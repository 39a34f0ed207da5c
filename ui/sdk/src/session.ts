// One frame's life: the handshake, then the question, which comes again for as long as its answer is invalid.

import { listen, notify, type Reply, request } from "./channel";
import { asData } from "./data";
import { enableForms } from "./forms";
import { keep, keepInHost, keptNow, replaceKept } from "./kept";
import { applyTheme, type HostContext, keepFocusPlaced, reportError, reportUncaughtErrors } from "./page";
import { followSize } from "./size";
import type { FieldError, PanelOptions, PanelProps, PickFileOptions, Schema } from "./types";

/** What a panel may hand back, to keep its state when its props change. */
export interface Mounted<Props = PanelProps> {
  /** Gets new `errors`, a new theme, or what was kept in the other window. Without it, a panel is mounted afresh when its answer is rejected. */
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

interface Panel extends PanelOptions {
  mount: Mount;
}

interface Greeting {
  hostContext?: HostContext;
  hostCapabilities?: { viewState?: { readOnly?: boolean } };
}

interface Shown {
  /** The params without the errors, which tells a repeat from another question. */
  identity: string;
  root: HTMLElement;
  props: PanelProps;
  reply: Reply;
  mounted?: Mounted;
  width?: number;
}

const PROTOCOL_VERSION = "2026-01-26";
const PANEL_FAILED = -32603;

const panels = new Map<string, Panel>();
let context: HostContext = { theme: "light", locale: navigator.language };
let shown: Shown | undefined;

// On import, so that an error in the author's module is reported even when it comes before any registration.
reportUncaughtErrors();

export function register(handlerType: string, mount: Mount, { width }: PanelOptions): void {
  if (width !== undefined && !(Number.isFinite(width) && width > 0)) {
    throw new Error(`The width of "${handlerType}" must be a number of pixels, such as 900.`);
  }
  if (panels.size === 0) void connect();
  panels.set(handlerType, { mount, width });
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
    else if (method === "ping" || method === "ui/resource-teardown") reply.result({});
    else return false;
    return true;
  });
  const { hostContext, hostCapabilities } = await request<Greeting>("ui/initialize", {
    protocolVersion: PROTOCOL_VERSION,
    appInfo: { name: "@midcall/sdk", version: "0.1.0" },
    appCapabilities: { elicitation: {} },
  });
  if (hostCapabilities?.viewState && !hostCapabilities.viewState.readOnly) keepInHost();
  changeContext(hostContext ?? {});
  notify("ui/notifications/initialized");
}

function changeContext(change: Partial<HostContext>): void {
  context = { ...context, ...change };
  applyTheme(context);
  if (change.viewState !== undefined) replaceKept(change.viewState ?? {});
  update({});
}

function update(change: Partial<PanelProps>): void {
  if (!shown) return;
  shown.props = { ...shown.props, ...change, kept: keptNow(), theme: context.theme, locale: context.locale };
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
    if (shown && shown.identity !== identity) replaceKept({});
    show(identity, { ...params, _meta: meta }, errors, reply);
  }
  followSize(shown?.width);
}

/** A question that brings this page along needs no handler type, unless the page has several panels. */
function panelFor(handlerType: string | undefined): Panel {
  const [first, ...others] = panels.values();
  const panel = handlerType === undefined && others.length === 0 ? first : panels.get(handlerType ?? "");
  if (panel) return panel;
  const lack =
    handlerType === undefined ? "needs a _meta.handlerType to choose a panel" : `has no panel for "${handlerType}"`;
  throw new Error(`The pack ${lack}. It has: ${[...panels.keys()].join(", ")}.`);
}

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
      kept: keptNow(),
      keep,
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
    const { mount, width } = panelFor(meta.handlerType ?? params.handlerType);
    current.width = width;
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
