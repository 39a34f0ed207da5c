// Zooms the window with the keys and the wheel. Tauri's own way would forget the level with the page.

import { create } from "zustand";
import { askWindow } from "../api/host";
import { hasCommandKey } from "../components/keys";

const STORAGE_KEY = "midcall.zoom";
const PERCENT = { usual: 100, step: 20, least: 60, most: 300 };

const usePercent = create(() => PERCENT.usual);

export function useZoom(): number {
  return usePercent() / 100;
}

function zoomTo(wanted: number): void {
  const percent = Math.min(PERCENT.most, Math.max(PERCENT.least, wanted));
  if (percent === usePercent.getState()) return;
  sessionStorage.setItem(STORAGE_KEY, String(percent));
  askWindow({ type: "zoom", factor: percent / 100 });
  usePercent.setState(percent);
}

export function restoreZoom(): void {
  zoomTo(Number(sessionStorage.getItem(STORAGE_KEY) ?? PERCENT.usual));
}

function step(direction: number): void {
  zoomTo(direction === 0 ? PERCENT.usual : usePercent.getState() + direction * PERCENT.step);
}

export function installZoom(): void {
  restoreZoom();
  window.addEventListener("keydown", (event) => {
    const direction = { "+": 1, "=": 1, "-": -1, "0": 0 }[event.key];
    if (direction === undefined || !hasCommandKey(event) || event.altKey) return;
    event.preventDefault();
    step(direction);
  });
  // Passive, so that scrolling need not wait for the page.
  window.addEventListener("wheel", ({ ctrlKey, deltaY }) => ctrlKey && deltaY !== 0 && step(-Math.sign(deltaY)), {
    passive: true,
  });
}
