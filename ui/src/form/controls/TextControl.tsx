// Text, secrets and JSON. A line becomes a text area as soon as it has to hold a line break, or is very long.

import { Eye, EyeOff } from "lucide-react";
import { type AriaAttributes, type ReactElement, type SyntheticEvent, useLayoutEffect, useRef, useState } from "react";
import { Button } from "../../components/Button";
import { hasCommandKey, isEnter } from "../../components/keys";
import { AS_TYPED, ariaOf, type ControlProps } from "./control";
import { asShown, hasLineBreak } from "./lineBreaks";
import { PartBar } from "./PartBar";
import { isTooLong, shownPart } from "./textParts";
import { useTextParts } from "./useTextParts";

/** More text than fills the tallest text area. */
const MIRRORED_CHARACTERS = 6000;
const INPUT_MODES: Record<string, "email" | "url" | undefined> = { email: "email", uri: "url" };

export function TextControl(props: ControlProps<"text" | "secret" | "json"> & { aria?: AriaAttributes }): ReactElement {
  const { control, input, onChange, id, label } = props;
  const text = input?.type === "text" ? input.text : "";
  const [grown, setGrown] = useState(control.type === "json" || (control.type === "text" && control.multiline));
  const [revealed, setRevealed] = useState(false);
  const area = useRef<HTMLTextAreaElement>(null);
  const caret = useRef<number | null>(null);
  const long = useTextParts(text, (edited) => onChange({ type: "text", text: edited }), area);
  const isSplit = long.parts.starts.length > 1;
  if (!grown && (isSplit || hasLineBreak(text))) setGrown(true);

  useLayoutEffect(() => {
    if (!grown || caret.current === null) return;
    area.current?.focus();
    area.current?.setSelectionRange(caret.current, caret.current);
    caret.current = null;
  }, [grown]);

  function insertLines(event: SyntheticEvent<HTMLInputElement>, inserted: string): void {
    if (!(hasLineBreak(inserted) || isTooLong(inserted))) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.currentTarget;
    const head = text.slice(0, selectionStart ?? text.length) + inserted;
    caret.current = asShown(head).length;
    onChange({ type: "text", text: head + text.slice(selectionEnd ?? text.length) });
  }

  const isSecret = control.type === "secret";
  const masked = isSecret && !revealed;
  const shown = asShown(shownPart(long.parts));
  const common = {
    id,
    className: "input",
    dir: control.type === "text" ? "auto" : "ltr",
    value: shown,
    placeholder: isSecret ? undefined : (control.placeholder ?? undefined),
    ...AS_TYPED,
    ...ariaOf(props),
    ...props.aria,
  };
  const mirrored = (shown || common.placeholder || "").slice(0, MIRRORED_CHARACTERS);

  return (
    <div
      className="text"
      data-kind={control.type}
      data-masked={masked || undefined}
      data-split={isSplit || undefined}
      data-mirror={grown ? (isSecret ? mirrored.replace(/\S/g, "x") : mirrored) : undefined}
    >
      {grown ? (
        <textarea
          ref={area}
          rows={3}
          {...long.handlers}
          {...common}
          // The same look as dir="auto", whose cost in a text area grows with the square of its lines.
          dir={control.type === "text" ? undefined : "ltr"}
          style={control.type === "text" ? { unicodeBidi: "plaintext" } : undefined}
        />
      ) : (
        <input
          type={masked ? "password" : "text"}
          inputMode={control.type === "text" ? INPUT_MODES[control.format ?? ""] : undefined}
          onChange={(event) => onChange({ type: "text", text: event.target.value })}
          onKeyDown={(event) => {
            if (isEnter(event) && event.shiftKey && !hasCommandKey(event)) insertLines(event, "\n");
          }}
          // Dictation and text expanders insert several lines with neither a key nor a paste.
          onBeforeInput={(event) => event.data.length > 1 && insertLines(event, event.data)}
          onPaste={(event) => insertLines(event, event.clipboardData.getData("text/plain"))}
          onDrop={(event) => insertLines(event, event.dataTransfer.getData("text/plain"))}
          {...common}
        />
      )}
      {isSplit && <PartBar label={label} {...long} />}
      {isSecret && (
        <Button
          variant="quiet"
          size="icon"
          aria-label={`${revealed ? "Hide" : "Show"} ${label}`}
          onClick={() => setRevealed(!revealed)}
        >
          {revealed ? <EyeOff size={16} aria-hidden /> : <Eye size={16} aria-hidden />}
        </Button>
      )}
    </div>
  );
}
