// The note that Decline carries to the model.

import { type KeyboardEvent, type ReactElement, type ReactNode, type RefObject, useId, useState } from "react";
import { flushSync } from "react-dom";
import { type StoreApi, useStore } from "zustand";
import { Button } from "../components/Button";
import { hasCommandKey, isEnter, shortcutLabel } from "../components/keys";
import { AS_TYPED } from "../form/controls/control";
import { excessOf } from "./useDeclineNote";

interface ReviewNoteProps {
  note: StoreApi<string>;
  longest: number;
  boxRef: RefObject<HTMLTextAreaElement | null>;
  onType: (text: string) => void;
  onDecline: () => void;
  /** Shares the line of its label. */
  children: ReactNode;
}

export function ReviewNote({ note, longest, boxRef, onType, onDecline, children }: ReviewNoteProps): ReactElement {
  const id = useId();
  const text = useStore(note);
  const [isOpen, setOpen] = useState(false);
  if (!isOpen && text !== "") setOpen(true);
  const excess = excessOf(text, longest);

  function open(): void {
    flushSync(() => setOpen(true));
    boxRef.current?.focus();
  }

  /** Anywhere else these keys mean Run, which is the last thing that someone who writes a refusal wants. */
  function declineByKey(event: KeyboardEvent): void {
    if (!isEnter(event) || !hasCommandKey(event)) return;
    event.preventDefault();
    if (!event.repeat) onDecline();
  }

  return (
    <>
      <div className="review-options-line">
        {isOpen ? (
          <label htmlFor={id} className="strong small">
            Note to the model
          </label>
        ) : (
          <Button variant="quiet" size="small" className="review-add-note" onClick={open}>
            Add a note
          </Button>
        )}
        {children}
      </div>
      {isOpen && (
        <>
          <textarea
            ref={boxRef}
            id={id}
            className="input review-note"
            rows={2}
            placeholder="Why you are declining, or what to do instead"
            value={text}
            aria-invalid={excess > 0 || undefined}
            aria-describedby={`${id}use ${id}limit`}
            onChange={(event) => onType(event.target.value)}
            onKeyDown={declineByKey}
            {...AS_TYPED}
          />
          <div className="review-note-hints small">
            <p id={`${id}use`} className="muted">
              <span className={text === "" ? undefined : "review-note-unsent"}>Sent only if you decline.</span> Here,{" "}
              {shortcutLabel("Enter")} declines.
            </p>
            <p id={`${id}limit`} className={excess > 0 ? "danger" : "muted"} role={excess > 0 ? "alert" : undefined}>
              {excess > 0
                ? `Too long by ${excess.toLocaleString()}. Shorten it to ${longest.toLocaleString()} characters to decline.`
                : `Up to ${longest.toLocaleString()} characters`}
            </p>
          </div>
        </>
      )}
    </>
  );
}
