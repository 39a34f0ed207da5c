// Shortcuts with Ctrl, or with Cmd on macOS.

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
