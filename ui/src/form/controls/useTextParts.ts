// Puts one part of a long text in a text area. Select All and the keys for the start and the end go by the whole text.

import {
  type ChangeEvent,
  type ClipboardEvent,
  type ComponentProps,
  type KeyboardEvent,
  type RefObject,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { hasCommandKey, shortcutKey } from "../../components/keys";
import { asShown, keepLineBreaks } from "./lineBreaks";
import { isTooLong, type Parts, partsOf, shownPart, withPart } from "./textParts";

/** Whether the selection goes on through all the parts before the one that is shown, and all those after it. */
interface Reach {
  before: boolean;
  after: boolean;
}

const THIS_PART: Reach = { before: false, after: false };
const ALL_PARTS: Reach = { before: true, after: true };

export interface TextParts {
  parts: Parts;
  reach: Reach;
  show: (index: number) => void;
  /** For the text area. */
  handlers: ComponentProps<"textarea">;
}

/** The text that the other parts add to a selection, at its start and at its end. */
function beyond({ text, starts, shown }: Parts, { before, after }: Reach): [string, string] {
  return [before ? text.slice(0, starts[shown]) : "", after ? text.slice(starts[shown + 1] ?? text.length) : ""];
}

function withoutSelectedParts(parts: Parts, reach: Reach): Parts {
  const [head, tail] = beyond(parts, reach);
  const first = reach.before ? parts.shown : 0;
  const starts = parts.starts.slice(first, reach.after ? parts.shown + 1 : undefined);
  return {
    text: parts.text.slice(head.length, parts.text.length - tail.length),
    starts: starts.map((start) => start - head.length),
    shown: parts.shown - first,
  };
}

export function useTextParts(
  text: string,
  onChange: (text: string) => void,
  area: RefObject<HTMLTextAreaElement | null>,
): TextParts {
  const [held, setParts] = useState(() => partsOf(text, 0));
  const [reach, setReach] = useState(THIS_PART);
  /** False while the context menu has the last word. Its only way to select is Select All. */
  const isByHand = useRef(true);
  /** The browser's Undo knows only the part, so this is what it means after other parts were replaced too. */
  const replaced = useRef<Parts | null>(null);
  const caret = useRef<number | null>(null);
  const parts = held.text === text ? held : partsOf(text, held.starts[held.shown] ?? 0);
  if (parts !== held) setParts(parts);
  const isSplit = parts.starts.length > 1;

  useLayoutEffect(() => {
    if (caret.current === null || !area.current) return;
    const focused = document.activeElement;
    area.current.setSelectionRange(caret.current, caret.current);
    // WebKit moves the focus along with the selection.
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    area.current.scrollTop = (caret.current / area.current.value.length) * area.current.scrollHeight;
    caret.current = null;
  });

  // React's own onSelect does not hear of a menu's choice.
  useEffect(() => {
    const element = area.current;
    if (!isSplit || !element) return undefined;
    const onSelect = (): void => {
      const isWhole = element.selectionStart === 0 && element.selectionEnd === element.value.length;
      if (isWhole && !isByHand.current) setReach(ALL_PARTS);
    };
    element.addEventListener("select", onSelect);
    return () => element.removeEventListener("select", onSelect);
  }, [isSplit, area]);

  function turnTo(next: Parts, offset: number): void {
    caret.current = asShown(next.text.slice(next.starts[next.shown], offset)).length;
    setReach(THIS_PART);
    setParts(next);
  }

  function edit({ target, nativeEvent }: ChangeEvent<HTMLTextAreaElement>): void {
    const isUndo = nativeEvent instanceof InputEvent && nativeEvent.inputType === "historyUndo";
    let next: Parts;
    if (isUndo && replaced.current && asShown(shownPart(replaced.current)) === target.value) {
      [next, replaced.current] = [replaced.current, null];
    } else {
      if (reach.before || reach.after) replaced.current = parts;
      next = withPart(withoutSelectedParts(parts, reach), keepLineBreaks(shownPart(parts), target.value));
    }
    if (isTooLong(shownPart(next))) {
      const head = keepLineBreaks(shownPart(next), target.value.slice(0, target.selectionEnd));
      const offset = (next.starts[next.shown] ?? 0) + head.length;
      turnTo(partsOf(next.text, offset), offset);
    } else {
      setReach(THIS_PART);
      setParts(next);
    }
    onChange(next.text);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    isByHand.current = true;
    if (!isSplit || !hasCommandKey(event) || event.altKey) return;
    const isToStart = event.key === "Home" || (event.metaKey && event.key === "ArrowUp");
    const isToEnd = event.key === "End" || (event.metaKey && event.key === "ArrowDown");
    if (shortcutKey(event.nativeEvent) === "a") {
      event.preventDefault();
      event.currentTarget.select();
      setReach(ALL_PARTS);
    } else if ((isToStart || isToEnd) && event.shiftKey) {
      // The browser selects the rest of this part. If there is none, a key would delete beside the caret as well.
      const { selectionStart, selectionEnd, value } = event.currentTarget;
      setReach({ before: isToStart && selectionEnd > 0, after: isToEnd && selectionStart < value.length });
    } else if (isToStart || isToEnd) {
      event.preventDefault();
      const offset = isToEnd ? text.length : 0;
      turnTo(partsOf(text, offset), offset);
    }
  }

  function followSelection({ selectionStart, selectionEnd, value }: HTMLTextAreaElement): void {
    const isRange = selectionStart < selectionEnd;
    const [atStart, atEnd] = [selectionStart === 0, selectionEnd === value.length];
    if ((reach.before && !(isRange && atStart)) || (reach.after && !(isRange && atEnd))) setReach(THIS_PART);
  }

  function copy(event: ClipboardEvent<HTMLTextAreaElement>): void {
    if (!reach.before && !reach.after) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    const [head, tail] = beyond(parts, reach);
    event.clipboardData.setData(
      "text/plain",
      head + keepLineBreaks(shownPart(parts), value.slice(selectionStart, selectionEnd)) + tail,
    );
    // Unlike a change of the value, this can be undone.
    if (event.type === "cut") document.execCommand("delete");
  }

  return {
    parts,
    reach,
    show: (shown) => turnTo({ ...parts, shown }, parts.starts[shown] ?? 0),
    handlers: {
      onChange: edit,
      onKeyDown,
      onPointerDown: () => (isByHand.current = true),
      onContextMenu: () => (isByHand.current = false),
      onSelect: ({ currentTarget }) => followSelection(currentTarget),
      onCopy: copy,
      onCut: copy,
    },
  };
}
