// For work in progress that lives neither on the screen nor in `useKept`, and would go with an idle window.

const holds: Array<() => boolean> = [];

export function holdPageWhile(hasWork: () => boolean): void {
  holds.push(hasWork);
}

export function isPageHeld(): boolean {
  return holds.some((hasWork) => hasWork());
}
