// Which questions have a frame, from a pack or from their server: the shown one, and those that are parked.

import { useState } from "react";
import { useHost } from "../api/store";
import type { QuestionView } from "../api/types";
import type { Parking } from "../panel/parking";

/** With the shown one. Beyond this, the one that was seen longest ago starts again when its turn comes. */
const MOST_RUNNING = 8;

export interface RunningPanel {
  key: string;
  question: QuestionView;
  parking: Parking;
}

/** Changes when the question needs a new frame. A question with no frame has none. */
function keyOf({ id, attempt, panel }: QuestionView): string | undefined {
  if (panel?.type === "ready") return `${id} ${attempt} ${panel.revision}`;
  return panel?.type === "page" ? `${id} ${attempt} page` : undefined;
}

/** Always in the same order, because a frame that is moved in the page loads again. */
export function useRunningPanels(shown: QuestionView | undefined): RunningPanel[] {
  const questions = useHost((host) => host.questions);
  const [seen, setSeen] = useState<string[]>([]);
  const shownKey = shown && keyOf(shown);
  const earlier = seen.filter((key) => key !== shownKey && questions.some((question) => keyOf(question) === key));
  const running = (shownKey ? [shownKey, ...earlier] : earlier).slice(0, MOST_RUNNING);
  if (running.join() !== seen.join()) setSeen(running);

  const panels = questions.flatMap((question) => {
    const key = keyOf(question);
    if (key === undefined || !running.includes(key)) return [];
    const end = (): void => setSeen((keys) => keys.filter((other) => other !== key));
    return [{ key, question, parking: { isParked: key !== shownKey, end } }];
  });
  return panels.sort((one, other) => one.question.id - other.question.id);
}
