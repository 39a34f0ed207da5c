// Which panels have a frame. One that leaves the screen is parked: hidden, but running, so that it keeps its state.

import { useState } from "react";
import { useHost } from "../api/store";
import type { PanelState, QuestionView } from "../api/types";

/** With the shown one. Beyond this, the one that was seen longest ago starts again when its turn comes. */
const MOST_RUNNING = 8;

export interface RunningPanel {
  /** Changes when the question needs a new frame. */
  key: string;
  question: QuestionView;
  panel: Extract<PanelState, { type: "ready" }>;
}

function panelOf(question: QuestionView): RunningPanel[] {
  const { id, attempt, panel } = question;
  return panel?.type === "ready" ? [{ key: `${id} ${attempt} ${panel.revision}`, question, panel }] : [];
}

/** Always in the same order, because a frame that is moved in the page loads again. */
export function useRunningPanels(shown: QuestionView | undefined): RunningPanel[] {
  const questions = useHost((host) => host.questions);
  const [seen, setSeen] = useState<string[]>([]);
  const possible = questions.flatMap(panelOf);
  const shownKey = shown && panelOf(shown)[0]?.key;
  const earlier = seen.filter((key) => key !== shownKey && possible.some((panel) => panel.key === key));
  const running = (shownKey ? [shownKey, ...earlier] : earlier).slice(0, MOST_RUNNING);
  if (running.join() !== seen.join()) setSeen(running);
  return possible.filter(({ key }) => running.includes(key)).sort((one, other) => one.question.id - other.question.id);
}
