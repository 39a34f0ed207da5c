// What keys mean. Shortcuts use Ctrl, or Cmd on macOS.

import type { KeyboardEvent as ReactKeyboardEvent } from "react";

const IS_MAC = navigator.userAgent.includes("Macintosh");

/** How to write a shortcut for this system, such as "Ctrl K". */
export function shortcutLabel(key: string): string {
  return `${IS_MAC ? "⌘" : "Ctrl"} ${key}`;
}

/** The same for `aria-keyshortcuts`. */
export function shortcutName(key: string): string {
  return `${IS_MAC ? "Meta" : "Control"}+${key}`;
}

/** The letter or digit of a shortcut. Layouts that put something else there (AZERTY, Cyrillic) go by its position. */
export function shortcutKey(event: KeyboardEvent): string | null {
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey) return null;
  return (/^[a-z0-9]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
}

/** The letter of an Alt shortcut in a layout that has no Latin letters, where `accessKey` finds nothing. */
export function accessKeyByPosition(event: KeyboardEvent): string | undefined {
  if (!event.altKey || hasCommandKey(event) || !/^(?!\p{Script=Latin})\p{L}$/u.test(event.key)) return undefined;
  return event.code.match(/^Key(.)$/)?.[1]?.toLowerCase();
}

/** True for a key that belongs to an input method. WebKit ends the composition first and leaves only code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

export function isEnter(event: ReactKeyboardEvent): boolean {
  return event.key === "Enter" && !isComposing(event.nativeEvent);
}

export function hasCommandKey(event: { ctrlKey: boolean; metaKey: boolean }): boolean {
  return event.ctrlKey || event.metaKey;
}
