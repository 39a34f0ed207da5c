// What a server's page is told about the window. The SDK of MCP Apps refuses any variable that is not a standard one.

import { version } from "../../package.json";
import { DARK } from "../panel/hostContext";

/** Each standard variable, with the token of Midcall's that it stands for. */
const TOKENS = {
  "--color-background-primary": "--surface",
  "--color-background-secondary": "--surface-sunken",
  "--color-background-tertiary": "--surface-hover",
  "--color-background-inverse": "--text",
  "--color-background-info": "--accent-soft",
  "--color-background-danger": "--danger-soft",
  "--color-background-warning": "--warning-soft",
  "--color-text-primary": "--text",
  "--color-text-secondary": "--text-muted",
  "--color-text-tertiary": "--text-muted",
  "--color-text-inverse": "--surface",
  "--color-text-info": "--accent-text",
  "--color-text-danger": "--danger",
  "--color-text-success": "--success",
  "--color-text-warning": "--warning",
  "--color-border-primary": "--border-strong",
  "--color-border-secondary": "--border",
  "--color-border-tertiary": "--border",
  "--color-ring-primary": "--accent",
  "--font-sans": "--font",
  "--font-mono": "--font-mono",
  "--border-radius-sm": "--radius-small",
  "--border-radius-md": "--radius",
  "--border-radius-lg": "--radius-large",
  "--shadow-md": "--shadow",
};

export function appContext(): object {
  const values = getComputedStyle(document.documentElement);
  const variables = Object.entries(TOKENS).map(([name, token]) => [name, values.getPropertyValue(token).trim()]);
  const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return {
    theme: DARK.matches ? "dark" : "light",
    styles: { variables: Object.fromEntries(variables) },
    locale,
    timeZone,
    platform: "desktop",
    userAgent: `Midcall/${version}`,
  };
}
