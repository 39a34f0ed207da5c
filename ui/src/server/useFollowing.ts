// Keeps a view at its end as it fills, until the person scrolls up.

import { type RefObject, type UIEvent, useLayoutEffect, useRef, useState } from "react";

/** A view this many pixels from its end is at the end. */
const NEAR_END = 8;

interface Following {
  view: RefObject<HTMLDivElement | null>;
  follows: boolean;
  follow: () => void;
  onScroll: (event: UIEvent) => void;
}

export function useFollowing(content: unknown): Following {
  const view = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [follows, setFollows] = useState(true);

  // biome-ignore lint/correctness/useExhaustiveDependencies: new content moves the end
  useLayoutEffect(() => {
    const element = view.current;
    if (!element || !follows) return undefined;
    const goToEnd = (): void => {
      element.scrollTop = element.scrollHeight;
      lastTop.current = element.scrollTop;
    };
    goToEnd();
    const resizing = new ResizeObserver(goToEnd);
    resizing.observe(element);
    return () => resizing.disconnect();
  }, [content, follows]);

  function onScroll({ currentTarget: { scrollHeight, scrollTop, clientHeight } }: UIEvent): void {
    if (scrollHeight - scrollTop - clientHeight < NEAR_END) setFollows(true);
    else if (scrollTop < lastTop.current) setFollows(false);
    lastTop.current = scrollTop;
  }

  return { view, follows, follow: () => setFollows(true), onScroll };
}
