// Whether the prompt may keep the keyboard after an answer. Someone who thinks that they are done is about to type
// into their own app, and those keys must not answer a question that they have not seen.

import { useEffect, useState } from "react";
import { askWindow } from "../api/host";
import { hostState, useHost } from "../api/store";
import type { QuestionView } from "../api/types";

/** How long a question has to be in the list beside the open one before the person is taken to know of it. */
const NOTICED_MS = 1000;

interface Turn {
  /** The question that is open, or was last. */
  id: number | null;
  call: number | null;
  endedAt: number | null;
  /** It took the place of another while the prompt had the keyboard. */
  follows: boolean;
  isSurprise: boolean;
}

interface Keyboard {
  isHere: boolean;
  askedForAt: number;
  /** The person was typing into a question that was withdrawn, and the rest must not reach their app. */
  mustStay: boolean;
}

function turnOf(next: QuestionView, last: Turn, keyboard: Keyboard): Turn {
  const endedAt = last.endedAt ?? Date.now();
  const hasLeft = !hostState().questions.some(({ id }) => id === last.id);
  const follows = keyboard.isHere && hasLeft && keyboard.askedForAt < endedAt;
  const isSameCall = next.call !== null && next.call === last.call;
  const isKnown = next.askedAt <= Math.max(keyboard.askedForAt, endedAt - NOTICED_MS);
  const isSurprise = follows && !isSameCall && !isKnown && !keyboard.mustStay;
  return { id: next.id, call: next.call, endedAt: null, follows, isSurprise };
}

/** `mayGoOn` says that the call of the question just answered is still running, and may ask another. */
export function useTurn(next: QuestionView | undefined, keyboard: Keyboard): { follows: boolean; mayGoOn: boolean } {
  const [turn, setTurn] = useState<Turn>({ id: null, call: null, endedAt: 0, follows: false, isSurprise: false });
  if (next && (next.id !== turn.id || turn.endedAt !== null)) setTurn(turnOf(next, turn, keyboard));
  if (!next && turn.endedAt === null) setTurn({ ...turn, endedAt: Date.now(), isSurprise: false });

  // A window that is hidden gives the keyboard back, and is shown again without it.
  useEffect(() => {
    if (turn.isSurprise) askWindow({ type: "hidePrompt" });
  }, [turn]);

  const mayGoOn = useHost(
    ({ doneAsking, questions }) =>
      turn.call !== null && !doneAsking.includes(turn.call) && !questions.some(({ id }) => id === turn.id),
  );
  return { follows: turn.follows, mayGoOn };
}
