// The shell gives up an idle window. This page then hands its work in progress to the next one, or else refuses.

import { watchNews } from "../api/desktop";
import { askWindow, hasOpenRequests } from "../api/host";
import { takesText } from "../components/fields";
import { isPageHeld } from "../components/holdPage";
import { allKept, restoreKept } from "../components/useKept";
import { restorePlace } from "../navigation/place";
import { tellOfLossesExcept, toldLosses } from "../question/useLostQuestion";
import { type Packed, pack, Unpackable, unpack } from "./packed";
import { restoreZoom } from "./zoom";

interface Handover {
  storage: Record<string, string>;
  kept: Packed;
  toldLosses: number[];
}

/** The fields that were typed in, apart from those whose text the host, the storage or `useKept` has. */
const typedIn = new WeakSet<Element>();

function noteTyping({ target }: Event): void {
  if (takesText(target) && !target.closest("[data-outlives-page]")) typedIn.add(target);
}

function wouldLoseSomething(): boolean {
  const fields = document.querySelectorAll<HTMLInputElement | HTMLTextAreaElement>("input, textarea");
  const holdsText = [...fields].some((field) => typedIn.has(field) && field.value !== "");
  // Nobody can tell what a panel or a server's page holds.
  return holdsText || document.querySelector("iframe") !== null || hasOpenRequests() || isPageHeld();
}

function handOver(): void {
  if (wouldLoseSomething()) return;
  try {
    const handover: Handover = { storage: { ...sessionStorage }, kept: pack(allKept()), toldLosses: toldLosses() };
    askWindow({ type: "handOver", state: JSON.stringify(handover) });
  } catch (error) {
    if (!(error instanceof Unpackable)) throw error;
  }
}

function inherit(state: string | null): void {
  const handover: Handover | null = state === null ? null : JSON.parse(state);
  tellOfLossesExcept(handover?.toldLosses ?? []);
  if (!handover) return;
  for (const [key, value] of Object.entries(handover.storage)) sessionStorage.setItem(key, value);
  restoreKept(unpack(handover.kept) as Map<string, unknown>);
  restorePlace();
  restoreZoom();
}

export function installHandover(): void {
  window.addEventListener("input", noteTyping, { capture: true });
  watchNews((news) => {
    if (news.type === "handOver") handOver();
    if (news.type === "inheritance") inherit(news.state);
  });
}
