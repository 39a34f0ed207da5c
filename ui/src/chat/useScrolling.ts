// Keeps the end of a conversation in view until the person scrolls away, and reads earlier entries as they go up.

import { type RefObject, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { readEarlier } from "./transcript";

/** In pixels. */
const NEAR_END = 24;
const NEAR_START = 800;

interface Scrolling {
  scroller: RefObject<HTMLDivElement | null>;
  content: RefObject<HTMLDivElement | null>;
  isAway: boolean;
  goToEnd: () => void;
  readMore: () => void;
}

/** `first` is the position of the first entry that is drawn, and `lastMessage` that of the person's last message. */
export function useScrolling(first: number, lastMessage: number, hasMessage: boolean): Scrolling {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const isReading = useRef(false);
  const [isAway, setAway] = useState(false);

  function goToEnd(): void {
    follows.current = true;
    setAway(false);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  async function readMore(): Promise<void> {
    const element = scroller.current;
    if (!element || first === 0 || isReading.current) return;
    isReading.current = true;
    // If that fails, the button is still there.
    const putIn = await readEarlier().catch(() => () => {});
    // WebKit does not keep its place when something is added above.
    const fromEnd = element.scrollHeight - element.scrollTop;
    flushSync(putIn);
    element.scrollTop = element.scrollHeight - fromEnd;
    isReading.current = false;
  }

  const onScroll = useEffectEvent((element: HTMLElement, wentUp: boolean): void => {
    // Growth alone also takes the end out of view, so only scrolling up lets go of it.
    if (element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END) follows.current = true;
    else if (wentUp) follows.current = false;
    setAway(!follows.current);
    // A scrollbar that is held at the top comes back to the same place, and so does not go up.
    if (!follows.current && element.scrollTop < NEAR_START) void readMore();
  });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !content.current) return undefined;
    let before = { top: element.scrollTop, height: element.clientHeight };
    const note = (): void => {
      before = { top: element.scrollTop, height: element.clientHeight };
    };
    const listener = (): void => {
      // A question that leaves its dock makes room, and that moves the entries too.
      onScroll(element, element.scrollTop < before.top && element.clientHeight === before.height);
      note();
    };
    const observer = new ResizeObserver(() => {
      if (follows.current) element.scrollTop = element.scrollHeight;
      note();
    });
    observer.observe(element);
    observer.observe(content.current);
    element.addEventListener("scroll", listener, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", listener);
    };
  }, []);

  // A new message of the person's own brings them back to the end.
  const seenMessage = useRef(-1);
  const onMessage = useEffectEvent(goToEnd);
  useLayoutEffect(() => {
    if (!hasMessage || lastMessage <= seenMessage.current) return;
    seenMessage.current = lastMessage;
    onMessage();
  }, [lastMessage, hasMessage]);

  return { scroller, content, isAway, goToEnd, readMore };
}
