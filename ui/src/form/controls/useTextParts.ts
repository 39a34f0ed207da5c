// Puts one part of a long text in a text area. Select All, and the keys for the start and the end, mean the whole text.

import {
  type ChangeEvent,
  type ClipboardEvent,
  type ComponentProps,
  type KeyboardEvent,
  type RefObject,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { hasCommandKey, shortcutKey } from "../../components/keys";
import { asShown, keepLineBreaks } from "./lineBreaks";
import { isTooLong, type Parts, partsOf, shownPart, withPart } from "./textParts";

export interface TextParts {
  parts: Parts;
  isAllSelected: boolean;
  show: (index: number) => void;
  /** For the text area. */
  handlers: Pick<ComponentProps<"textarea">, "onChange" | "onKeyDown" | "onSelect" | "onCopy" | "onCut">;
}

function holdsWholeSelection({ selectionStart, selectionEnd, value }: HTMLTextAreaElement): boolean {
  return selectionStart === 0 && selectionEnd === value.length;
}

export function useTextParts(
  text: string,
  onChange: (text: string) => void,
  area: RefObject<HTMLTextAreaElement | null>,
): TextParts {
  const [held, setParts] = useState(() => partsOf(text, 0));
  const [isAllSelected, setAllSelected] = useState(false);
  /** The browser's Undo knows only the part, so this is what it means after the whole text was replaced. */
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

  function turnTo(next: Parts, offset: number): void {
    caret.current = asShown(next.text.slice(next.starts[next.shown], offset)).length;
    setAllSelected(false);
    setParts(next);
  }

  function edit({ target, nativeEvent }: ChangeEvent<HTMLTextAreaElement>): void {
    const isUndo = nativeEvent instanceof InputEvent && nativeEvent.inputType === "historyUndo";
    let next: Parts;
    if (isUndo && replaced.current && asShown(shownPart(replaced.current)) === target.value) {
      [next, replaced.current] = [replaced.current, null];
    } else if (isAllSelected) {
      [next, replaced.current] = [{ text: target.value, starts: [0], shown: 0 }, parts];
    } else {
      next = withPart(parts, keepLineBreaks(shownPart(parts), target.value));
    }
    if (isTooLong(shownPart(next))) {
      const head = keepLineBreaks(shownPart(next), target.value.slice(0, target.selectionEnd));
      const offset = (next.starts[next.shown] ?? 0) + head.length;
      turnTo(partsOf(next.text, offset), offset);
    } else {
      setAllSelected(false);
      setParts(next);
    }
    onChange(next.text);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (!isSplit || !hasCommandKey(event) || event.shiftKey || event.altKey) return;
    const isToStart = event.key === "Home" || (event.metaKey && event.key === "ArrowUp");
    const isToEnd = event.key === "End" || (event.metaKey && event.key === "ArrowDown");
    const isSelectAll = shortcutKey(event.nativeEvent) === "a";
    if (!(isToStart || isToEnd || isSelectAll)) return;
    event.preventDefault();
    if (isSelectAll) {
      event.currentTarget.select();
      setAllSelected(true);
    } else {
      const offset = isToEnd ? text.length : 0;
      turnTo(partsOf(text, offset), offset);
    }
  }

  function copyAll(event: ClipboardEvent): void {
    if (!isAllSelected) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", text);
    // Unlike a change of the value, this can be undone.
    if (event.type === "cut") document.execCommand("delete");
  }

  return {
    parts,
    isAllSelected,
    show: (shown) => turnTo({ ...parts, shown }, parts.starts[shown] ?? 0),
    handlers: {
      onChange: edit,
      onKeyDown,
      onSelect: ({ currentTarget }) => holdsWholeSelection(currentTarget) || setAllSelected(false),
      onCopy: copyAll,
      onCut: copyAll,
    },
  };
}
