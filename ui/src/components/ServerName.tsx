import type { ReactElement } from "react";

// A letter with the one joiner or variation selector that it may need, as in Persian and emoji. Or else a character
// that draws nothing. The host's `with_hidden` has the same rule.
const INVISIBLE =
  /([^\p{ASCII}\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{DI}](?:\uFE0F\u200D|\p{Join_C}|\p{VS})|[\d#*]\uFE0F)|[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{DI}]/gu;

/** Spells out the characters that could hide or reorder text, as in `⟨U+202E⟩`. */
export function showInvisible(text: string): string {
  return text.replace(INVISIBLE, (character, letter: string | undefined) => {
    if (letter) return letter;
    const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `⟨U+${hex.padStart(4, "0")}⟩`;
  });
}

/** A name that can neither disguise itself nor reorder the sentence around it. */
export function ServerName({ name, className }: { name: string; className?: string }): ReactElement {
  return <bdi className={className}>{showInvisible(name)}</bdi>;
}
