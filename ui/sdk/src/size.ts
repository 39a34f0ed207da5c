// Asks the host for the room that the page needs, and tells the page's CSS when it has not got it.

import { notify } from "./channel";

/** How long the host has to make the frame taller. */
const GROWING_MS = 120;

const observer = new ResizeObserver(reportSize);
let wantedWidth: number | undefined;
let reported = "";
let timer: number | undefined;

/** Reports at once too, because a frame that is not on screen yet gets no call from its observer. */
export function followSize(width: number | undefined): void {
  wantedWidth = width;
  reportSize();
  observer.observe(document.documentElement);
  window.addEventListener("resize", reportSize);
}

function reportSize(): void {
  const page = document.documentElement;
  const wasCramped = page.hasAttribute("data-cramped");
  // A page that asked only for its cramped height would never get more again.
  page.toggleAttribute("data-cramped", false);
  // Unlike scrollHeight, this also shrinks below the frame's present height.
  const height = Math.ceil(page.getBoundingClientRect().height);
  // Zoom can cost the frame a pixel.
  const isCramped = (): boolean => height > innerHeight + 1;
  page.toggleAttribute("data-cramped", wasCramped && isCramped());
  clearTimeout(timer);
  timer = window.setTimeout(() => page.toggleAttribute("data-cramped", isCramped()), GROWING_MS);

  const size = wantedWidth === undefined ? { height } : { height, width: wantedWidth };
  if (JSON.stringify(size) !== reported) notify("ui/notifications/size-changed", size);
  reported = JSON.stringify(size);
}
