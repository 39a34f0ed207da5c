import { useEffect, useState } from "react";

/** A frame costs more the more is mounted, so with no bound on the frames the time would grow with the square. */
const MOST_FRAMES = 20;

/** How many of `total` items to mount: `first` for the first paint, then at least `leastStep` more after each frame. */
export function useGradualCount(total: number, first: number, leastStep: number, atLeast = 0): number {
  const step = Math.max(leastStep, Math.round(total / MOST_FRAMES));
  const [mounted, setMounted] = useState(first);
  if (atLeast > mounted) setMounted(atLeast);
  useEffect(() => {
    if (mounted >= total) return undefined;
    // Two frames, so that what is mounted reaches the screen and takes its keys before the page is busy again.
    let frame = requestAnimationFrame(() => {
      frame = requestAnimationFrame(() => setMounted((count) => count + step));
    });
    return () => cancelAnimationFrame(frame);
  }, [mounted, total, step]);
  return Math.min(total, Math.max(mounted, atLeast));
}
