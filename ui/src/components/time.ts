export const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
export const WEEKDAY_TIME = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  hour: "numeric",
  minute: "2-digit",
});

/** While it has not `ended`, in whole seconds, so that the figure does not flicker. */
export function duration(milliseconds: number, ended = true): string {
  const seconds = Math.floor(milliseconds / 1000);
  if (ended && seconds < 1) return `${milliseconds} ms`;
  if (ended && seconds < 10) return `${(Math.floor(milliseconds / 100) / 10).toLocaleString()} s`;
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
