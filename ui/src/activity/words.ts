// How Activity says things that both the list and the timeline show.

import type { Starter } from "../api/types";

const HOUR = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
export const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** The time for today, and the day for anything else. */
export function shortTime(at: number): string {
  return (new Date(at).toDateString() === new Date().toDateString() ? HOUR : DAY).format(at);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** The counts that are not zero, such as "2 frames". */
export function countsOf(counts: Record<string, number>): string[] {
  return Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
}

/** Who started a call, unless it was the person in this window. */
export function outsider(starter: Starter): string | null {
  if (starter.type === "window") return null;
  if (starter.type === "app") return "its app";
  return starter.type === "client" ? starter.name : "command line";
}
