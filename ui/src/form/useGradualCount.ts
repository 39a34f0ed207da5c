import { useEffect, useState } from "react";

/** How many of `total` items to mount: `first` for the first paint, then `step` more after each frame. */
export function useGradualCount(total: number, first: number, step: number, atLeast = 0): number {
  const [mounted, setMounted] = useState(first);
  if (atLeast > mounted) setMounted(atLeast);
  useEffect(() => {
    if (mounted >= total) return undefined;
    let timer: number | undefined;
    const frame = requestAnimationFrame(() => {
      timer = window.setTimeout(() => setMounted((count) => count + step));
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [mounted, total, step]);
  return Math.min(total, Math.max(mounted, atLeast));
}
