// How the person's locale writes numbers, dates and times.

export type SegmentName = "year" | "month" | "day" | "hour" | "minute" | "second" | "period";

export interface Segment {
  name: SegmentName;
  /** The separator that comes before it. */
  before: string;
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

function format(options: Intl.DateTimeFormatOptions, hour = 0): Intl.DateTimeFormatPart[] {
  const fixed = { calendar: "gregory", numberingSystem: "latn", timeZone: "UTC" };
  return new Intl.DateTimeFormat(undefined, { ...options, ...fixed }).formatToParts(Date.UTC(2000, 0, 1, hour));
}

function segmentsOf(parts: Intl.DateTimeFormatPart[]): Segment[] {
  return parts.flatMap(({ type }, at): Segment[] => {
    if (type === "literal" || type === "era") return [];
    const previous = parts[at - 1];
    const before = previous?.type === "literal" ? previous.value.replace(/[\p{Cf}\s]/gu, "") : "";
    return [{ name: type === "dayPeriod" ? "period" : (type as SegmentName), before }];
  });
}

export const localeName = once(() => new Intl.NumberFormat().resolvedOptions().locale);

export const decimalSeparator = once(() => {
  const parts = new Intl.NumberFormat(undefined, { numberingSystem: "latn" }).formatToParts(1.5);
  return parts.find((part) => part.type === "decimal")?.value ?? ".";
});

export const dateSegments = once(() => segmentsOf(format({ year: "numeric", month: "2-digit", day: "2-digit" })));

export const timeSegments = once(() => segmentsOf(format({ hour: "2-digit", minute: "2-digit", second: "2-digit" })));

export const usesTwelveHours = once(() => timeSegments().some((segment) => segment.name === "period"));

export const periodNames = once(() => {
  const nameAt = (hour: number): string | undefined =>
    format({ hour: "numeric" }, hour).find((part) => part.type === "dayPeriod")?.value;
  return { am: nameAt(9) ?? "AM", pm: nameAt(15) ?? "PM" };
});

export const zoneName = once(() => new Intl.DateTimeFormat().resolvedOptions().timeZone?.replaceAll("_", " ") ?? "");

// Intl is slow to start, so it starts after the window has painted and, usually, before the first question.
setTimeout(() => {
  for (const compute of [decimalSeparator, dateSegments, timeSegments, periodNames, zoneName]) compute();
}, 200);

/** Turns full-width, Arabic, Persian and Devanagari digits into ASCII ones. */
export function asciiDigits(text: string): string {
  return text
    .replace(/[\uff10-\uff19\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[\u0966-\u096f]/g, (digit) => String((digit.charCodeAt(0) % 16) - 6));
}
