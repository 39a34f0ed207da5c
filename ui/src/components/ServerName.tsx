import type { ReactElement } from "react";

// Control, format (bidi, zero-width) and line-separating characters.
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Spells out the characters that could hide or reorder text, as in `⟨U+202E⟩`. */
export function showInvisible(text: string): string {
  return text.replace(INVISIBLE, (character, at: number) => {
    // Persian words and emoji need their joiners.
    if ("\u200c\u200d".includes(character) && text.charCodeAt(at - 1) > 0x5ff && !text[at - 1]?.match(INVISIBLE)) {
      return character;
    }
    const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `⟨U+${hex.padStart(4, "0")}⟩`;
  });
}

/** A name that can neither disguise itself nor reorder the sentence around it. */
export function ServerName({ name, className }: { name: string; className?: string }): ReactElement {
  return <bdi className={className}>{showInvisible(name)}</bdi>;
}
