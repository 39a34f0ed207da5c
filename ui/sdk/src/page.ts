// Makes the frame's page part of Midcall's dialog: its theme and focus come in, and its errors go out.

import { notify } from "./channel";
import type { Kept, Theme } from "./types";
import { completed } from "./variables";

export interface HostContext {
  theme: Theme;
  locale: string;
  styles?: { variables?: Record<string, string | undefined> };
  viewState?: Kept | null;
}

export function applyTheme({ theme, styles }: HostContext): void {
  const { style, dataset } = document.documentElement;
  dataset.theme = theme;
  style.colorScheme = theme;
  for (const [name, value] of Object.entries(completed(styles?.variables ?? {}, theme))) style.setProperty(name, value);
}

/** Gives focus to `[data-autofocus]` whenever the frame has it and no element does, as after a change of step. */
export function keepFocusPlaced(): void {
  function place(): void {
    if (!document.hasFocus() || document.activeElement !== document.body) return;
    document.querySelector<HTMLElement>("[data-autofocus]:not(:disabled)")?.focus({ preventScroll: true });
  }
  // A click or Tab focuses the window first, and its own target next.
  window.addEventListener("focus", () => setTimeout(place));
  new MutationObserver(place).observe(document.body, { childList: true, subtree: true });
}

/** Returns the message that was sent. */
export function reportError(error: unknown): string {
  const report = error instanceof Error ? { message: error.message, stack: error.stack } : { message: String(error) };
  notify("midcall/error", report);
  return report.message;
}

export function reportUncaughtErrors(): void {
  window.addEventListener("error", ({ error, message }) => {
    // Browsers raise this one when a layout takes two frames to settle.
    if (error || !message.startsWith("ResizeObserver loop")) reportError(error ?? message);
  });
  window.addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
}
