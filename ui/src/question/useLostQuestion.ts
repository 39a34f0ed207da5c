// Notices questions that ended without the person or their answer, so that they can be told why.

import { useEffect, useState } from "react";
import { IS_PROMPT } from "../api/desktop";
import { hostState, watchHost } from "../api/store";
import type { EndedQuestion, Outcome, QuestionView } from "../api/types";
import { shownQuestionId } from "./dialogState";

/** Counted from the person's next click or key, since they may be away when a server gives up. */
const LINGER_MS = 8000;

export interface LostQuestion {
  ended: EndedQuestion;
  /** Follows the server's name. */
  sentence: string;
}

const LOSSES: Partial<Record<Outcome["type"], string>> = {
  withdrawn: "is no longer waiting for an answer",
  refused: "sent a question that cannot be shown",
  notSent: "did not receive your answer",
  unsure: "may or may not have received your answer, and the tool may have run",
};

function describe(ended: EndedQuestion, others: number): LostQuestion | null {
  const { outcome } = ended;
  if (!("reason" in outcome)) return null;
  const more = others > 0 ? `\nThe Questions screen lists ${others} more that ended.` : "";
  return { ended, sentence: `${LOSSES[outcome.type]}. ${outcome.reason}${more}` };
}

/** The server is asking it again, so the notice is no longer true. */
function isBack({ server, summary, outcome }: EndedQuestion, arrived: QuestionView[]): boolean {
  const start = summary.replace(/…$/, "");
  const isSame = (question: QuestionView): boolean =>
    question.server === server && question.message.trim().startsWith(start);
  return outcome.type === "withdrawn" && arrived.some(isSame);
}

/** Null in a page that was reloaded, whose window was there to tell of every loss so far. */
let toldBefore: ReadonlySet<number> | null = null;
let onScreen: number | undefined;

/** For a new main window, which tells of what was lost while there was none. */
export function tellOfLossesExcept(told: number[]): void {
  if (!IS_PROMPT) toldBefore = new Set(told);
}

/** The one whose notice is still up may not have been read. */
export function toldLosses(): number[] {
  return hostState().ended.flatMap((ended) => (ended.id !== onScreen && describe(ended, 0) ? [ended.id] : []));
}

function missedLoss(): LostQuestion | null {
  const missed = hostState().ended.filter((ended) => toldBefore?.has(ended.id) === false && describe(ended, 0));
  const last = missed.at(-1);
  return last ? describe(last, missed.length - 1) : null;
}

export function useLostQuestion(): [LostQuestion | null, () => void] {
  const [lost, setLost] = useState(missedLoss);
  useEffect(() => {
    onScreen = lost?.ended.id;
  }, [lost]);

  useEffect(() => {
    return watchHost((now, before) => {
      if (!before.ready) return;
      const newest = before.questions.at(-1)?.id ?? 0;
      if ((now.questions.at(-1)?.id ?? 0) > newest) {
        const arrived = now.questions.filter(({ id }) => id > newest);
        setLost((told) => (told && isBack(told.ended, arrived) ? null : told));
      }
      if (now.ended === before.ended) return;
      const known = new Set(before.ended);
      const fresh = now.ended.filter((ended) => !known.has(ended) && describe(ended, 0));
      const told = fresh.find(({ id }) => id === shownQuestionId()) ?? fresh.at(-1);
      if (told) setLost(describe(told, fresh.length - 1));
    });
  }, []);

  useEffect(() => {
    if (!lost) return undefined;
    let timer: number | undefined;
    const done = new AbortController();
    const linger = (): void => {
      timer ??= window.setTimeout(() => setLost(null), LINGER_MS);
    };
    for (const type of ["click", "keydown"]) window.addEventListener(type, linger, { signal: done.signal });
    return () => {
      done.abort();
      clearTimeout(timer);
    };
  }, [lost]);

  return [lost, () => setLost(null)];
}
