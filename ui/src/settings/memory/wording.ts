export function countAnswers(count: number): string {
  return `${count.toLocaleString()} ${count === 1 ? "answer" : "answers"}`;
}
