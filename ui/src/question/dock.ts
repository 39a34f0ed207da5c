// The place below a conversation where its own questions stand, so that it can be read while they are answered.

import { useSyncExternalStore } from "react";
import { create } from "zustand";
import { hostState } from "../api/store";
import type { QuestionView } from "../api/types";
import { putOffQuestions, shownQuestionId } from "./dialogState";

const useDock = create<{ conversation: string | null; element: HTMLElement | null }>(() => ({
  conversation: null,
  element: null,
}));

/** A smaller window has no room for both, and the question comes up over the conversation. */
const ROOMY = matchMedia("(min-width: 960px) and (min-height: 640px)");

function watchRoom(onChange: () => void): () => void {
  ROOMY.addEventListener("change", onChange);
  return () => ROOMY.removeEventListener("change", onChange);
}

/** Leaving the conversation means Later, or its question would cover the place that the person went to. */
export function offerDock(conversation: string, element: HTMLElement): () => void {
  useDock.setState({ conversation, element });
  return () => {
    const shown = hostState().questions.find(({ id }) => id === shownQuestionId());
    if (shown?.client?.chat?.conversation === conversation) putOffQuestions();
    useDock.setState({ conversation: null, element: null });
  };
}

/** A panel sets its own size, and would lose its state by moving, so it never docks. */
export function useDockFor(question: QuestionView | undefined): HTMLElement | null {
  const { conversation, element } = useDock();
  const isRoomy = useSyncExternalStore(watchRoom, () => ROOMY.matches);
  return isRoomy && question?.client?.chat?.conversation === conversation && !question.panel ? element : null;
}

/** The person has paused in a message, and a question that leaves the page usable need not take the keys from them. */
export function isWritingMessage(): boolean {
  const box = document.activeElement;
  return box instanceof HTMLTextAreaElement && box.enterKeyHint === "send" && box.value !== "";
}
