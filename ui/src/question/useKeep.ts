// The ticks under a form.

import { useStore } from "zustand";
import type { Keep, QuestionView } from "../api/types";
import { held, useHeld } from "./useHeld";

const TICKS = held<Keep>(
  (id, keep) => ({ type: "setKeep", id, keep }),
  (request) => (request.type === "setKeep" ? [request.id, request.keep] : undefined),
);

/** The choices, without any that the question no longer offers. */
export function useKeep({ id, memory, keep }: QuestionView): [Keep, (keep: Keep) => void] {
  const [ticks, choose] = useHeld(TICKS, id, keep);
  const { remember, standing } = useStore(ticks);
  return [{ remember: remember && memory?.canRemember === true, standing: memory?.canStand ? standing : null }, choose];
}
