// Looking at another shape or type must not throw away what was entered. It goes with the input and not with the
// control, which may come to show another row, or be drawn anew.

import type { Input } from "../../api/types";

type SetAside = ReadonlyMap<string | number, Input>;

const beside = new WeakMap<Input, SetAside>();

export function setAsideOf(input: Input | undefined): SetAside {
  return (input && beside.get(input)) ?? new Map();
}

/** A copy, since the input may be a default that other rows share. */
export function withSetAside(input: Input, setAside: SetAside): Input {
  if (setAside.size === 0) return input;
  const copy = { ...input };
  beside.set(copy, setAside);
  return copy;
}
