// Turns the host's date inputs into segments and back. Segments stay text, so 31 February reaches the host as typed.

import type { Input } from "../../api/types";
import { asciiDigits, dateSegments, usesTwelveHours } from "../controls/locale";
import { offsetAt, offsetsOf } from "./zone";

/** A date and a time of day as the segments show them. On a 12-hour clock, `hour` goes with `pm`. */
export interface Moment {
  year: string;
  month: string;
  day: string;
  hour: string;
  minute: string;
  second: string;
  pm: boolean;
  /** Which of the two is meant, when the clocks show this time twice. */
  offset: number | null;
}

const EMPTY: Moment = { year: "", month: "", day: "", hour: "", minute: "", second: "", pm: false, offset: null };
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/i;

export function twoDigits(value: number | string): string {
  return String(value).padStart(2, "0");
}

/** Puts an hour of the 24-hour clock on the locale's clock. */
export function withHour(moment: Moment, hour: string): Moment {
  if (hour === "" || Number(hour) > 23 || !usesTwelveHours()) return { ...moment, hour };
  return { ...moment, hour: twoDigits(Number(hour) % 12 || 12), pm: Number(hour) >= 12 };
}

function hourOfDay({ hour, pm }: Moment): string {
  if (hour === "" || Number(hour) > 12 || !usesTwelveHours()) return hour;
  return twoDigits((Number(hour) % 12) + (pm ? 12 : 0));
}

function inLocalZone(instant: Date): Moment {
  const moment = {
    ...EMPTY,
    year: String(instant.getFullYear()).padStart(4, "0"),
    month: twoDigits(instant.getMonth() + 1),
    day: twoDigits(instant.getDate()),
    minute: twoDigits(instant.getMinutes()),
    second: twoDigits(instant.getSeconds()),
  };
  return withOffset(withHour(moment, twoDigits(instant.getHours())), offsetAt(instant));
}

/** Each offset at which the clocks show this moment. */
export function offsetsFor(moment: Moment): number[] {
  const { year, month, day, minute, second } = moment;
  const hour = hourOfDay(moment);
  // The host says what is wrong with such a moment before it looks at the offsets.
  if (!isRealDay(moment) || hour === "" || minute === "" || Number(hour) > 23 || Number(minute) > 59) return [];
  return offsetsOf([Number(year), Number(month), Number(day), Number(hour), Number(minute), Number(second)]);
}

/** An ordinary time's offset is no choice, and must not become one when the date is edited. */
function withOffset(moment: Moment, offset: number | undefined): Moment {
  return { ...moment, offset: offsetsFor(moment).length > 1 ? (offset ?? null) : null };
}

export function now(): Moment {
  return inLocalZone(new Date());
}

function isRealDay({ year, month, day }: Moment): boolean {
  const date = `${year}-${twoDigits(month)}-${twoDigits(day)}`;
  return new Date(`${date}T00:00:00Z`).getUTCDate() === Number(day);
}

export function isRealDate(moment: Moment): boolean {
  return isRealDay(moment) && Number(moment.year) > 0;
}

/** Reads a whole date, as ISO 8601 or in the locale's order, over `base`. Only a time with a zone is converted. */
export function readMoment(pasted: string, withTime: boolean, base = EMPTY): Moment | null {
  const text = asciiDigits(pasted.trim());
  const iso = ISO.exec(text);
  if (!iso) {
    const numbers = /^(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})\.?$/.exec(text);
    if (!numbers) return null;
    const order = numbers[1]?.length === 4 ? ["year", "month", "day"] : dateSegments().map(({ name }) => name);
    return { ...base, ...Object.fromEntries(order.map((name, at) => [name, numbers[at + 1]])) };
  }
  const [, year = "", month = "", day = "", hour, minute = "", second = "00", zone] = iso;
  const date = { ...base, year, month, day };
  if (!withTime || hour === undefined) return date;
  const instant = new Date(`${year}-${month}-${day}T${hour}:${minute}:${second}${zone?.toUpperCase()}`);
  if (zone && isRealDate(date) && !Number.isNaN(instant.getTime())) return inLocalZone(instant);
  return withHour({ ...date, minute, second, offset: null }, hour);
}

/** Whether a whole date and time has more than its segments can hold: a fraction of a second, or a leap second. */
export function isFinerThanSegments(text: string): boolean {
  return /:\d\d:(60|\d\d\.0*[1-9])/.test(text);
}

export function momentOf(input: Input | undefined, withTime: boolean): Moment {
  switch (input?.type) {
    case "text":
      return readMoment(input.text, withTime) ?? EMPTY;
    case "date":
      return { ...EMPTY, ...input.date };
    case "dateTime": {
      const moment = withHour({ ...EMPTY, ...input.date, minute: input.minute, second: input.second }, input.hour);
      return withOffset(moment, input.offsets.length === 1 ? input.offsets[0] : undefined);
    }
    default:
      return EMPTY;
  }
}

export function inputOf(moment: Moment, withTime: boolean): Input {
  const { year, month, day, minute } = moment;
  const date = { year, month, day };
  if (!withTime) return { type: "date", date };
  const hour = hourOfDay(moment);
  // Seconds of zero may be out of sight, and alone they are no input.
  const second = hour || minute || Number(moment.second) > 0 ? moment.second || "00" : "";
  const possible = offsetsFor(moment);
  const isChosen = moment.offset !== null && possible.length > 1 && possible.includes(moment.offset);
  const offsets = isChosen ? possible.filter((offset) => offset === moment.offset) : possible;
  return { type: "dateTime", date, hour, minute, second, offsets };
}
