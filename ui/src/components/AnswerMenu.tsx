// Answers that are rarely wanted, behind one button. It has no portal, which would land outside a modal dialog.

import { ChevronUp } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactElement, use, useEffect, useId, useRef, useState } from "react";
import { AnswerButton } from "./AnswerButton";
import { GuardContext } from "./guard";
import "./AnswerMenu.css";

export interface MenuAnswer {
  label: string;
  description: string;
  give: () => void;
}

/** WebKit would move the focus off a button that is clicked, and so close the menu before the click. */
function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}

export function AnswerMenu({ label, answers }: { label: string; answers: MenuAnswer[] }): ReactElement {
  /** The item that has the focus, while the menu is open. */
  const [active, setActive] = useState<number | null>(null);
  const opener = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const guarded = use(GuardContext).answers;
  const id = useId();
  const isOpen = active !== null;
  const last = answers.length - 1;

  useEffect(() => {
    if (active !== null) menu.current?.querySelectorAll("button")[active]?.focus();
  }, [active]);

  function close(): void {
    setActive(null);
    opener.current?.focus();
  }

  function openOnArrow(event: KeyboardEvent): void {
    const first = { ArrowDown: 0, ArrowUp: last }[event.key];
    if (first === undefined || guarded) return;
    event.preventDefault();
    setActive(first);
  }

  function onMenuKey(event: KeyboardEvent, at: number): void {
    const next = { ArrowDown: at + 1, ArrowUp: at + last, Home: 0, End: last }[event.key];
    if (next !== undefined) setActive(next % answers.length);
    else if (event.key === "Escape") close();
    else return;
    // It also keeps Escape from cancelling the question.
    event.preventDefault();
  }

  return (
    <div className="answer-menu">
      <AnswerButton
        ref={opener}
        id={id}
        variant="quiet"
        aria-haspopup="menu"
        aria-expanded={isOpen}
        onMouseDown={keepFocus}
        onClick={isOpen ? close : () => setActive(0)}
        onKeyDown={openOnArrow}
      >
        {label}
        <ChevronUp size={14} aria-hidden />
      </AnswerButton>
      {isOpen && (
        <div
          ref={menu}
          role="menu"
          aria-labelledby={id}
          onMouseDown={keepFocus}
          onKeyDown={(event) => onMenuKey(event, active)}
          onBlur={({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || setActive(null)}
        >
          {answers.map((answer, at) => (
            <button
              key={answer.label}
              type="button"
              role="menuitem"
              tabIndex={-1}
              title={answer.description}
              aria-disabled={guarded || undefined}
              onMouseMove={() => setActive(at)}
              onClick={() => {
                if (guarded) return;
                close();
                answer.give();
              }}
            >
              {answer.label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
