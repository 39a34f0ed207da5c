// Where a wall time lies in the person's time zone. When the clocks change, it may lie nowhere, or in two places.

const SECOND = 1000;
const DAY = 86_400_000;

/** Year, month from 1, day, hour, minute and second. */
export type WallTime = [number, number, number, number, number, number];

/** `Date.UTC` would take the year 31 for 1931. */
function asIfUtc([year, month, day, hour, minute, second]: WallTime): number {
  return new Date(Date.UTC(2000, 0, 1, hour, minute, second)).setUTCFullYear(year, month - 1, day);
}

/** Seconds east of UTC. `getTimezoneOffset` drops the seconds that old offsets have. */
export function offsetAt(instant: Date): number {
  const wall = asIfUtc([
    instant.getFullYear(),
    instant.getMonth() + 1,
    instant.getDate(),
    instant.getHours(),
    instant.getMinutes(),
    instant.getSeconds(),
  ]);
  return (wall + instant.getMilliseconds() - instant.getTime()) / SECOND;
}

/** Each offset at which the clocks show this time, the earlier moment first. */
export function offsetsOf(time: WallTime): number[] {
  const wall = asIfUtc(time);
  const nearby = new Set([wall - DAY, wall + DAY].map((instant) => offsetAt(new Date(instant))));
  return [...nearby].filter((offset) => offsetAt(new Date(wall - offset * SECOND)) === offset);
}

/** Such as "UTC+02:00". */
export function offsetName(offset: number): string {
  return `UTC${offset < 0 ? "−" : "+"}${new Date(Math.abs(offset) * SECOND).toISOString().slice(11, 16)}`;
}
