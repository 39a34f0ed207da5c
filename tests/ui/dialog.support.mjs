// Puts a question from the scripted server in front of the person, and reads what the server got back.
import { expect } from "vitest";
import { openApp, scripted } from "./harness.mjs";

export function form(properties, required = [], message = "A few details") {
  return { mode: "form", message, requestedSchema: { type: "object", properties, required } };
}

/** The app, with one scripted server called "lab" unless `servers` says otherwise. */
export async function openLab(options) {
  const app = await openApp({ servers: { lab: scripted() }, ...options });
  const dialog = app.page.getByRole("dialog", { name: /asks|is waiting/ });
  const button = (name) => dialog.getByRole("button", { name, exact: true });

  async function callState(call) {
    return (await app.snapshot()).calls.find(({ id }) => id === call).state;
  }

  return {
    ...app,
    dialog,
    button,
    textbox: (name) => dialog.getByRole("textbox", { name, exact: true }),
    segment: (name) => dialog.getByRole("spinbutton", { name, exact: true }),
    start: (request, { server = "lab", tool = "ask", ...args } = {}) =>
      app.startTool(server, tool, { request, ...args }),
    /** Waits until the shown question takes answers. */
    ready: () => dialog.getByRole("button", { name: /^(Decline|More)$/, disabled: false }).waitFor(),
    waiting: async () => (await app.snapshot()).questions,

    /** The result of a call, once it has one. */
    async resultOf(call) {
      await expect.poll(async () => (await callState(call)).type).not.toBe("running");
      const state = await callState(call);
      expect(state).toMatchObject({ type: "done" });
      return state.result.withheld ? app.rpc({ type: "results", request: { type: "read", id: call } }) : state.result;
    },

    async answerTo(call) {
      return JSON.parse((await this.resultOf(call)).blocks[0].text);
    },

    /** Presses Submit and returns the content that reached the server. */
    async submit() {
      await button("Submit").click();
      return (await this.answerTo(this.call)).content;
    },

    async paste(text) {
      await app.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
      await app.page.keyboard.press("ControlOrMeta+v");
    },
  };
}

/** The app with `request` shown and ready to be answered. */
export async function asked(request, options) {
  const app = await openLab(options);
  app.call = await app.start(request);
  await app.ready();
  return app;
}

/** Stops the page's timers, so that a slow machine cannot outlast the guard. */
export async function stopClock(page) {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
}

export async function expectFocus(locator) {
  await expect.poll(() => locator.evaluate((element) => element === document.activeElement)).toBe(true);
}

/** What a screen reader says after the control's name. */
export function descriptionOf(locator) {
  return locator.evaluate((element) => element.ariaDescribedByElements?.map((part) => part.textContent).join(" | "));
}

export async function expectInvalid(locator, invalid = true) {
  await expect.poll(() => locator.getAttribute("aria-invalid")).toBe(invalid ? "true" : null);
}

/** Whether all of it is in the window, with nothing drawn over its middle. */
export function isInView(locator) {
  return locator.evaluate((element) => {
    const { top, left, bottom, right } = element.getBoundingClientRect();
    const inWindow = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
    return inWindow && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  });
}
