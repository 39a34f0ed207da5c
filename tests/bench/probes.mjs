// These run in a host's page, so each stands alone. Each takes one argument, and times are `Date.now()`.

/** Gives the page `frameEnd()`, which, called in an animation frame, tells when that frame's painting is done. */
export function installClock() {
  window.frameEnd = () =>
    new Promise((done) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => done(Date.now());
      port2.postMessage(0);
    });
}

/**
 * Sets `window.probe` to the times of the next question: `painted`, and `whole` once all its fields exist. With
 * `queued`, it also types into the form, and gives `edited`, and `whole` once that many questions wait.
 */
export function watchQuestion({ fields, queued, patience }) {
  const frame = () => new Promise(requestAnimationFrame);
  const dialog = () => document.querySelector("[role=dialog]");
  const controls = () => [...dialog().querySelectorAll("input:not([type=hidden], [role=switch])")];
  const hasAllFields = () => controls().length >= fields;

  function isPainted() {
    if (!dialog()?.textContent.includes("Benchmark q") || Number(getComputedStyle(dialog()).opacity) === 0)
      return false;
    if (controls().some((control) => control.disabled)) return false;
    const edge = () => Math.min(innerHeight, dialog().getBoundingClientRect().bottom);
    return hasAllFields() || controls().some((control) => control.getBoundingClientRect().top >= edge());
  }

  /** The end is wrapped so that the caller goes on inside this frame. */
  async function frameWith(isSo) {
    while (!isSo()) await frame();
    return { end: window.frameEnd() };
  }

  async function watch() {
    await frame();
    const painted = await frameWith(isPainted);
    if (!queued) {
      const whole = await frameWith(hasAllFields);
      return { painted: await painted.end, whole: await whole.end };
    }
    await painted.end;
    // Into whatever has the focus, as a key would go.
    while (!document.execCommand("insertText", false, "x")) await frame();
    await frame();
    const edited = await frameWith(() => controls()[0].value === "x");
    const whole = await frameWith(() => dialog().textContent.includes(`${queued} waiting`));
    return { painted: await painted.end, edited: await edited.end, whole: await whole.end };
  }
  const late = () => new Error(`No such question came. The page ends: ${document.body.textContent.slice(-500)}`);
  window.probe = new Promise((done, fail) => {
    const timer = setTimeout(() => fail(late()), patience);
    watch()
      .then(done, fail)
      .finally(() => clearTimeout(timer));
  });
}

/** Fills `window.keystrokes` with the time from each key's event to the frame that shows it. */
export function watchKeys() {
  window.keystrokes = [];
  window.onkeydown = async ({ target, timeStamp }) => {
    // The stamp comes from the X server's clock, which may be a little ahead.
    const [before, pressed] = [target.value, Math.min(timeStamp, performance.now())];
    do await new Promise(requestAnimationFrame);
    while (target.value === before);
    await window.frameEnd();
    window.keystrokes.push(performance.now() - pressed);
  };
}

export async function dialogClosed() {
  while (document.querySelector("[role=dialog]")) await new Promise(requestAnimationFrame);
}
