// Midcall's CSS variables, for a server's own page: a host gives that only the standard variables of MCP Apps, or none.

import type { Theme } from "./types";

/** The standard variable that means the same, if there is one, then Midcall's light value and its dark one. */
const VARIABLES: Record<string, [standard: string | null, light: string, dark?: string]> = {
  "--font": ["--font-sans", 'system-ui, -apple-system, "Segoe UI", sans-serif'],
  "--font-mono": [null, 'ui-monospace, "SF Mono", "Cascadia Mono", "DejaVu Sans Mono", Menlo, Consolas, monospace'],
  "--text-small": [null, "12px"],
  "--text-body": [null, "14px"],
  "--text-heading": [null, "16px"],
  "--text-title": [null, "20px"],
  "--space-half": [null, "4px"],
  "--space-1": [null, "8px"],
  "--space-1-half": [null, "12px"],
  "--space-2": [null, "16px"],
  "--space-3": [null, "24px"],
  "--space-4": [null, "32px"],
  "--control-height": [null, "32px"],
  "--radius-small": ["--border-radius-sm", "4px"],
  "--radius": ["--border-radius-md", "8px"],
  "--radius-large": ["--border-radius-lg", "12px"],
  "--duration": [null, "100ms"],
  "--surface": ["--color-background-primary", "#ffffff", "#191b1f"],
  "--surface-sunken": ["--color-background-secondary", "#f5f6f7", "#131518"],
  "--surface-raised": [null, "#ffffff", "#202328"],
  "--surface-hover": ["--color-background-tertiary", "#eceef0", "#292d33"],
  "--backdrop": [null, "rgb(20 22 26 / 40%)", "rgb(0 0 0 / 60%)"],
  "--shadow": ["--shadow-md", "0 2px 6px rgb(20 22 26 / 14%)", "0 2px 6px rgb(0 0 0 / 40%)"],
  "--border": ["--color-border-secondary", "#e3e5e8", "#2d3137"],
  "--border-strong": ["--color-border-primary", "#c4c9cf", "#4a5059"],
  "--border-field": [null, "#8a919b", "#6b727d"],
  "--text": ["--color-text-primary", "#1b1e23", "#e9ebee"],
  "--text-muted": ["--color-text-secondary", "#5a616b", "#a1a8b2"],
  "--accent": [null, "#0f766e", "#3cc2b2"],
  "--accent-hover": [null, "#0c635c", "#5ed2c4"],
  "--accent-soft": [null, "#e2efed", "#173532"],
  "--accent-text": [null, "#0b5f58", "#6adbcd"],
  "--on-accent": [null, "#ffffff", "#06211e"],
  "--danger": ["--color-text-danger", "#b42318", "#ff9285"],
  "--danger-soft": ["--color-background-danger", "#fdf0ee", "#38201e"],
  "--on-danger": [null, "#ffffff", "#2b0a06"],
  "--warning": ["--color-text-warning", "#7a4d00", "#f2c566"],
  "--warning-soft": ["--color-background-warning", "#fdf3d3", "#372d14"],
  "--success": ["--color-text-success", "#1a7f45", "#56cc88"],
};

/** What the host gave, and a stand-in for each of Midcall's variables that it did not give. */
export function completed(given: Record<string, string | undefined>, theme: Theme): Record<string, string> {
  const all: Record<string, string> = {};
  for (const [name, [standard, light, dark = light]] of Object.entries(VARIABLES)) {
    all[name] = (standard && given[standard]) || (theme === "dark" ? dark : light);
  }
  for (const [name, value] of Object.entries(given)) if (value) all[name] = value;
  return all;
}
