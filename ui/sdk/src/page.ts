// Makes the frame's page part of Midcall's dialog: its theme comes in, and its height and its errors go out.

import { notify } from "./channel";
import type { Theme } from "./types";

export interface HostContext {
  theme: Theme;
  locale: string;
  styles?: { variables?: Record<string, string> };
}

let reportedHeight = -1;

export function applyTheme({ theme, styles }: HostContext): void {
  const { style, dataset } = document.documentElement;
  dataset.theme = theme;
  style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) style.setProperty(name, value);
}

export function reportSize(): void {
  // Unlike scrollHeight, this also shrinks below the frame's present height.
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  if (height !== reportedHeight) notify("ui/notifications/size-changed", { height });
  reportedHeight = height;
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
