// The entry without React.

import { type Mount, register } from "./session";
import type { PanelOptions, PanelProps } from "./types";

export type { Mount, Mounted } from "./session";
export type * from "./types";

/** Calls `mount` with an empty element for each question that has this `_meta.handlerType`. */
export function onElicit<Content = Record<string, unknown>, Meta = Record<string, unknown>>(
  handlerType: string,
  mount: Mount<PanelProps<Content, Meta>>,
  options: PanelOptions = {},
): void {
  register(handlerType, mount as unknown as Mount, options);
}
