// The log of a question whose panel is in development. It outlasts the frame, to say why that failed.

import type { AuthorLog, Entry } from "../panel/authorLog";
import { perQuestion } from "./perQuestion";

const storeOf = perQuestion<Entry[]>();

export function panelLogOf(id: number): AuthorLog {
  return storeOf(id, []);
}

/** Whether this id or revision belongs to the pack of `midcall pack dev`. */
export function isInDevelopment(idOrRevision: string): boolean {
  return idOrRevision.startsWith("dev:");
}
