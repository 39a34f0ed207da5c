export function countAnswers(count: number): string {
  return `${count.toLocaleString()} ${count === 1 ? "answer" : "answers"}`;
}

let dayFormat: Intl.DateTimeFormat | undefined;

export function dayOf(time: number): string {
  dayFormat ??= new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
  return dayFormat.format(time);
}
