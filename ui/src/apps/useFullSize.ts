// Whether a tool's page fills the window. The person always has the last word on that.

import { type RefObject, useEffect, useRef, useState } from "react";
import type { DisplayMode } from "./AppSession";

/** After the person leaves full size, the page cannot bring it back for this long. */
const RESPITE_MS = 2000;

interface FullSize {
  mode: DisplayMode;
  choose: (mode: DisplayMode) => void;
  /** The page's own wish. Gives the mode that is then in force. */
  askForMode: (mode: DisplayMode) => DisplayMode;
}

export function useFullSize(container: RefObject<HTMLElement | null>): FullSize {
  const [mode, setMode] = useState<DisplayMode>("inline");
  const chosenAt = useRef(Number.NEGATIVE_INFINITY);

  useEffect(() => {
    if (mode === "inline") return undefined;
    const done = new AbortController();
    const { signal } = done;
    const leave = (): void => {
      chosenAt.current = performance.now();
      setMode("inline");
    };
    const isInDialog = (target: EventTarget | null): boolean => target instanceof Element && !!target.closest("dialog");
    // What has the keyboard must be in view.
    document.addEventListener(
      "focusin",
      ({ target }) => target instanceof Node && !container.current?.contains(target) && !isInDialog(target) && leave(),
      { signal },
    );
    document.addEventListener(
      "keydown",
      (event) => event.key === "Escape" && !event.defaultPrevented && !isInDialog(event.target) && leave(),
      { signal },
    );
    return () => done.abort();
  }, [mode, container]);

  return {
    mode,
    choose(chosen) {
      if (chosen === "inline") chosenAt.current = performance.now();
      setMode(chosen);
    },
    askForMode(wanted) {
      const isInUse = document.activeElement === container.current?.querySelector("iframe");
      if (wanted === "fullscreen" && (!isInUse || performance.now() - chosenAt.current < RESPITE_MS)) return mode;
      setMode(wanted);
      return wanted;
    },
  };
}
