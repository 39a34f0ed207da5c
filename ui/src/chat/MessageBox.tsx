import { type ComponentProps, type ReactElement, type RefObject, useLayoutEffect } from "react";
import { isEnter } from "../components/keys";

interface MessageBoxProps extends Omit<ComponentProps<"textarea">, "ref"> {
  boxRef: RefObject<HTMLTextAreaElement | null>;
  value: string;
  onType: (text: string) => void;
  onSend: () => void;
}

/** Grows with its text. Enter sends, and Shift+Enter starts a line. */
export function MessageBox({ boxRef, value, onType, onSend, onKeyDown, ...rest }: MessageBoxProps): ReactElement {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the text is what changes the height
  useLayoutEffect(() => {
    const box = boxRef.current;
    if (!box) return;
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  }, [boxRef, value]);

  return (
    <textarea
      ref={boxRef}
      className="input message-box"
      rows={1}
      dir="auto"
      enterKeyHint="send"
      value={value}
      onChange={(event) => onType(event.target.value)}
      onKeyDown={(event) => {
        onKeyDown?.(event);
        if (!isEnter(event) || event.shiftKey) return;
        event.preventDefault();
        if (!event.repeat) onSend();
      }}
      {...rest}
    />
  );
}
