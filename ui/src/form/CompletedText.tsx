// A line of text with its server's suggestions below it. One is taken only by a click, or by the arrow keys and Enter.

import { createContext, type KeyboardEvent, type ReactElement, useCallback, useEffect, useRef, useState } from "react";
import type { Completions } from "../api/types";
import { useGuard } from "../components/guard";
import { isComposing, isEnter } from "../components/keys";
import { useLatest } from "../components/useLatest";
import type { ControlProps } from "./controls/control";
import { TextControl } from "./controls/TextControl";
import { OneLine } from "./Summary";
import "./CompletedText.css";

/** Asks how a field could go on from what the form holds now. */
export type Completer = (field: number) => Promise<Completions>;

export const CompleterContext = createContext<Completer | null>(null);

interface CompletedTextProps extends ControlProps<"text"> {
  field: number;
  complete: Completer;
}

export function CompletedText({ field, complete, ...props }: CompletedTextProps): ReactElement {
  const { id, label, input, onChange } = props;
  const text = input?.type === "text" ? input.text : "";
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState<string | null>(null);
  const list = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new text asks again
  const read = useCallback(async () => (isOpen ? complete(field) : null), [isOpen, complete, field, text]);
  const { value: found, failure } = useLatest(read);
  const values = isOpen && !failure && found?.values.some((value) => value !== text) ? found.values : [];
  const at = active === null ? -1 : values.indexOf(active);
  // The list may open over the button that the pointer was on its way to.
  const guard = useGuard(String(values.length > 0));

  useEffect(() => {
    list.current?.children[at]?.scrollIntoView({ block: "nearest" });
  }, [at]);

  function close(): void {
    setOpen(false);
    setActive(null);
  }

  function take(value: string): void {
    onChange({ type: "text", text: value });
    close();
  }

  function steer(event: KeyboardEvent): void {
    if (!(event.target instanceof HTMLInputElement) || isComposing(event.nativeEvent)) return;
    const chosen = values[at];
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      setOpen(true);
      setActive(values.at(event.key === "ArrowDown" ? (at + 1) % values.length : Math.max(at, 0) - 1) ?? null);
    } else if (isEnter(event) && chosen !== undefined) take(chosen);
    else if (event.key === "Escape" && values.length > 0) close();
    else {
      if (isEnter(event)) close();
      return;
    }
    event.preventDefault();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the text box inside
    <div className="completed" onKeyDown={steer} onFocus={() => setOpen(true)} onBlur={close}>
      <TextControl
        {...props}
        onChange={(next) => {
          onChange(next);
          setOpen(true);
          setActive(null);
        }}
        aria={{
          "aria-autocomplete": "list",
          "aria-controls": values.length > 0 ? `${id}list` : undefined,
          "aria-activedescendant": at < 0 ? undefined : `${id}option${at}`,
        }}
      />
      {values.length > 0 && (
        // biome-ignore lint/a11y/noStaticElementInteractions: a click must leave the focus in the text box
        <div className="completions" onMouseDown={(event) => event.preventDefault()}>
          <div ref={list} id={`${id}list`} role="listbox" aria-label={`Suggestions for ${label}`} tabIndex={-1}>
            {values.map((value, index) => (
              // biome-ignore lint/a11y/useKeyWithClickEvents: the text box takes the keys
              <div
                key={value}
                id={`${id}option${index}`}
                role="option"
                className="truncate"
                tabIndex={-1}
                aria-selected={index === at}
                aria-disabled={guard.answers || undefined}
                onClick={() => !guard.answers && take(value)}
              >
                <OneLine text={value} />
              </div>
            ))}
          </div>
          {found?.more && <p>Type more to see others.</p>}
        </div>
      )}
      {isOpen && failure && (
        <div className="completions">
          <p>{failure}</p>
        </div>
      )}
    </div>
  );
}
