// What a panel is told about the window, so that it can look like part of it.

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** Read from the style sheets, so that a new token needs no second list. */
function tokens(): Record<string, string> {
  const values = getComputedStyle(document.documentElement);
  const names = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .flatMap((rule) => (rule instanceof CSSStyleRule && rule.selectorText === ":root" ? [...rule.style] : []))
    .filter((name) => name.startsWith("--"));
  return Object.fromEntries(names.map((name) => [name, values.getPropertyValue(name).trim()]));
}

export function hostContext(): object {
  // Not `navigator.language`, which is "C" under that POSIX locale and makes `Intl` throw.
  const { locale } = new Intl.DateTimeFormat().resolvedOptions();
  return { theme: DARK.matches ? "dark" : "light", locale, styles: { variables: tokens() } };
}
