import type { ReactElement } from "react";
import "./ServerAvatar.css";

const TINTS = 6;

function tintOf(name: string): number {
  let hash = 0;
  for (const character of name) hash = (hash * 31 + (character.codePointAt(0) ?? 0)) % 65_521;
  // The offset gives the demo the accent colour.
  return (hash + 4) % TINTS;
}

/** A server's initial on a colour that follows from its name, so no server can choose its own look. */
export function ServerAvatar({ name, size = "regular" }: { name: string; size?: "regular" | "small" }): ReactElement {
  const initial = /[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase() ?? "?";
  return <span className={`avatar avatar-${size}`} data-tint={tintOf(name)} data-initial={initial} aria-hidden />;
}
