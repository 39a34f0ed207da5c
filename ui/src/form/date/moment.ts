// Turns the host's date inputs into segments and back. Segments stay text, so 31 February reaches the host as typed.

import type { Input } from "../../api/types";
import { asciiDigits, dateSegments, usesTwelveHours } from "../locale";

/** A date and a time of day as the segments show them. On a 12-hour clock, `hour` goes with `pm`. */
export interface Moment {
  year: string;
  month: string;
  day: string;
  hour: string;
  minute: string;
  second: string;
  pm: boolean;
}

const EMPTY: Moment = { year: "", month: "", day: "", hour: "", minute: "", second: "", pm: false };
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/i;
const MINUTE = 60_000;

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
  return withHour(moment, twoDigits(instant.getHours()));
}

export function now(): Moment {
  return inLocalZone(new Date());
}

export function isRealDate({ year, month, day }: Moment): boolean {
  const date = `${year}-${twoDigits(month)}-${twoDigits(day)}`;
  return new Date(`${date}T00:00:00Z`).getUTCDate() === Number(day) && Number(year) > 0;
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
  return withHour({ ...date, minute, second }, hour);
}

export function momentOf(input: Input | undefined, withTime: boolean): Moment {
  switch (input?.type) {
    case "text":
      return readMoment(input.text, withTime) ?? EMPTY;
    case "date":
      return { ...EMPTY, ...input.date };
    case "dateTime":
      return withHour({ ...EMPTY, ...input.date, minute: input.minute, second: input.second }, input.hour);
    default:
      return EMPTY;
  }
}

export function inputOf(moment: Moment, withTime: boolean): Input {
  const { year, month, day, minute } = moment;
  const date = { year, month, day };
  if (!withTime) return { type: "date", date };
  const hour = hourOfDay(moment);
  const wall = [Number(year), Number(month) - 1, Number(day), Number(hour), Number(minute)] as const;
  const offsetMinutes = Math.round((Date.UTC(...wall) - new Date(...wall).getTime()) / MINUTE);
  const second = hour || minute ? moment.second || "00" : "";
  return { type: "dateTime", date, hour, minute, second, offsetMinutes };
}
