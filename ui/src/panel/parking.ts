// A frame whose question leaves the screen is parked: hidden, but running, so that it keeps its state.

import { type RefObject, useLayoutEffect } from "react";
import type { FrameSession, FrameView } from "./FrameSession";

export interface Parking {
  isParked: boolean;
  /** Removes the frame. Its question gets a new one when it is shown again. */
  end: () => void;
}

/** Tells the session. */
export function useParking(session: RefObject<FrameSession<FrameView> | null>, isParked: boolean): void {
  // After every drawing, since that may have brought a new session.
  useLayoutEffect(() => {
    session.current?.setParked(isParked);
  });
}
