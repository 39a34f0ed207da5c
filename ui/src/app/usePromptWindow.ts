// Shows and hides the prompt's window, and keeps it the size of the dialog.

import { useEffect } from "react";
import type { Invitation, Size } from "../api/desktop";
import { askWindow } from "../api/host";
import { useZoom } from "./zoom";

const RAIL_WIDTH = 192;
/** A menu or a calendar cannot reach outside the window. */
const LEAST_HEIGHT = { usual: 240, withCalendar: 460 };

/** A review or a panel can widen the pane. */
function widthOf(dialog: HTMLElement): number {
  const pane = Number.parseFloat(getComputedStyle(dialog).getPropertyValue("--pane-width"));
  return pane + (dialog.hasAttribute("data-rail") ? RAIL_WIDTH : 0);
}

/** The dialog fills the window, so it is let go for a moment to see how tall it would be. */
function measure(dialog: HTMLElement): Size {
  const width = widthOf(dialog);
  const body = dialog.querySelector(".question-body");
  const scrolled = body?.scrollTop ?? 0;
  Object.assign(dialog.style, { width: `${width}px`, height: "fit-content" });
  const height = Math.ceil(dialog.getBoundingClientRect().bottom);
  Object.assign(dialog.style, { width: "", height: "" });
  if (body && body.scrollTop !== scrolled) body.scrollTop = scrolled;
  const least = dialog.querySelector('[aria-haspopup="dialog"]') ? LEAST_HEIGHT.withCalendar : LEAST_HEIGHT.usual;
  return { width, height: Math.max(height, least) };
}

/** The bodies of the questions that the person has scrolled, clicked or typed in. */
const handled = new WeakSet<Element>();

/** A form takes the focus before the window has its size, and WebKit scrolls to the field as if there were no room. */
function scrollToStart(body: Element | null): void {
  if (!body || handled.has(body)) return;
  body.scrollTop = 0;
  const field = document.activeElement?.closest(".field");
  if (field && field !== body.querySelector(".field")) field.scrollIntoView({ block: "nearest" });
}

/** For one question the window only grows, so that its buttons do not jump back and forth. */
function followSize(dialog: HTMLElement, zoom: number): () => void {
  let size: Size = { width: 0, height: 0 };
  function fit(): void {
    // Measuring a long form is slow, and the window cannot grow any more.
    const isPastScreen = size.height * zoom > screen.height;
    if (isPastScreen && widthOf(dialog) === size.width) return;
    const wanted = measure(dialog);
    if (wanted.width === size.width && wanted.height <= size.height) return;
    size = { width: wanted.width, height: Math.max(wanted.height, size.height) };
    askWindow({ type: "showPrompt", size: { width: size.width * zoom, height: size.height * zoom } });
  }
  const changes = new MutationObserver(() => {
    fit();
    // Measuring is a change too.
    changes.takeRecords();
  });
  const done = new AbortController();
  fit();
  changes.observe(dialog, { subtree: true, childList: true, attributeFilter: ["style", "open", "data-roomy"] });
  // Text wraps anew once the window has its width. A height that the person has dragged to is theirs.
  let width = innerWidth;
  const body = (): Element | null => dialog.querySelector(".question-body");
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    const noteHandling = (): void => void handled.add(body() ?? dialog);
    dialog.addEventListener(type, noteHandling, { capture: true, passive: true, signal: done.signal });
  }
  const onResize = (): void => {
    scrollToStart(body());
    if (width !== innerWidth) fit();
    width = innerWidth;
  };
  window.addEventListener("resize", onResize, { signal: done.signal });
  dialog.addEventListener("input", fit, { signal: done.signal });
  return () => {
    changes.disconnect();
    done.abort();
  };
}

export function usePromptWindow(isShown: boolean, question: number | undefined, invitation: Invitation): void {
  const zoom = useZoom();
  // biome-ignore lint/correctness/useExhaustiveDependencies: with each invitation the shell may have shown or hidden it
  useEffect(() => {
    if (!isShown) return askWindow({ type: "hidePrompt" });
    const dialog = document.querySelector<HTMLElement>(".question-dialog[open]");
    return dialog ? followSize(dialog, zoom) : undefined;
  }, [isShown, question, invitation, zoom]);
}
