// Which question the dialog shows. The queue itself is the host's.

import { useLayoutEffect } from "react";
import { create } from "zustand";
import { IS_PROMPT, watchNews } from "../api/desktop";
import { rpc } from "../api/host";
import { hostState, useHost, whenReady } from "../api/store";
import type { QuestionView } from "../api/types";
import { useIsBusy } from "./busy";

interface DialogState {
  /** Stays shown for as long as it waits, whatever else arrives. */
  pinned: number | null;
  /** The questions that the person put off, which do not come up by themselves. */
  putOff: ReadonlySet<number>;
}

const useDialog = create<DialogState>(() => ({ pinned: null, putOff: new Set() }));

/** The host holds which questions are put off, so that a reload does not bring them all up. */
function change(pinned: number | null, putOff: number[]): void {
  if (putOff.length > 0 || useDialog.getState().putOff.size > 0) rpc({ type: "putOff", ids: putOff }).catch(() => {});
  useDialog.setState({ pinned, putOff: new Set(putOff) });
}

whenReady(() => {
  useDialog.setState({ putOff: new Set(hostState().questions.flatMap(({ id, putOff }) => (putOff ? [id] : []))) });
});

// What was put off in the main window does not come up in the prompt. The main window shows it either way.
watchNews((news) => {
  if (!IS_PROMPT || news.type !== "elsewhere" || news.request.type !== "putOff") return;
  useDialog.setState({ pinned: null, putOff: new Set(news.request.ids) });
});

/** Shows this question, or else the oldest. The rest of the queue follows it. */
export function showQuestion(id?: number): void {
  change(id ?? hostState().questions[0]?.id ?? null, []);
}

/** Shows this question. The others that were put off stay so. */
export function showOnly(id: number): void {
  change(
    id,
    [...useDialog.getState().putOff].filter((other) => other !== id),
  );
}

/** Stays on the question that is shown. What was put off comes back only when nothing else is waiting. */
export function showWaiting(): void {
  const { pinned, putOff } = useDialog.getState();
  const { questions } = hostState();
  const next = questions.find(({ id }) => id === pinned) ?? questions.find(({ id }) => !putOff.has(id));
  if (next) showOnly(next.id);
  else showQuestion();
}

/** Hides the dialog until a new question arrives or `showQuestion` is called. */
export function putOffQuestions(): void {
  change(
    null,
    hostState().questions.map((question) => question.id),
  );
}

export function shownQuestionId(): number | null {
  return useDialog.getState().pinned;
}

export function useIsShown(id: number): boolean {
  return useDialog(({ pinned }) => pinned === id);
}

/** Calls the listener when `shownQuestionId` may have changed. */
export const watchShownQuestion = useDialog.subscribe;

/** The question to show, or the one that is held back while the person is busy. */
export function useNextQuestion(): { shown?: QuestionView; heldBack?: QuestionView } {
  const questions = useHost((host) => host.questions);
  const { pinned, putOff } = useDialog();
  const busy = useIsBusy();
  const next = questions.find(({ id }) => !putOff.has(id));
  const shown = questions.find(({ id }) => id === pinned) ?? (busy ? undefined : next);
  const shownId = shown?.id ?? null;
  useLayoutEffect(() => {
    if (shownQuestionId() !== shownId) useDialog.setState({ pinned: shownId });
  }, [shownId]);
  return shown ? { shown } : { heldBack: next };
}
