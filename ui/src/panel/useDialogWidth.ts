// Widens the dialog around a frame that asks for more room.

import { type RefObject, useLayoutEffect, useState } from "react";

const USUAL_WIDTH = 500;
const GREATEST_WIDTH = 1400;
/** The dialog's and the box's padding and borders, on both sides of the frame. */
const AROUND_FRAME = 60;

/** Returns the function that takes a frame's wish. A dialog only grows for it, and never beyond the window. */
export function useDialogWidth(frame: RefObject<HTMLElement | null>, isParked: boolean): (wanted: number) => void {
  const [width, setWidth] = useState(0);

  useLayoutEffect(() => {
    const dialog = frame.current?.closest("dialog");
    if (!dialog || isParked || width <= USUAL_WIDTH) return undefined;
    dialog.style.setProperty("--pane-width", `${width + AROUND_FRAME}px`);
    return () => void dialog.style.removeProperty("--pane-width");
  }, [frame, width, isParked]);

  return (wanted) => {
    // A page that reports the width that it has would make the dialog creep.
    const isEcho = Math.abs(wanted - (frame.current?.clientWidth ?? 0)) <= 1;
    if (!isEcho) setWidth((before) => Math.max(before, Math.min(Math.ceil(wanted), GREATEST_WIDTH)));
  };
}
