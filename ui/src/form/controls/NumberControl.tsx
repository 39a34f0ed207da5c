import type { ClipboardEvent, ReactElement } from "react";
import { AS_TYPED, ariaOf, type ControlProps, numberAsShown } from "./control";
import { asShown, hasLineBreak } from "./lineBreaks";
import { decimalSeparator } from "./locale";

/** As many digits as the usual width shows. */
const SHORT_LENGTH = 22;

export function NumberControl(props: ControlProps<"number">): ReactElement {
  const { control, input, onChange, id } = props;
  const change = (text: string): void => onChange({ type: "number", text, decimal: decimalSeparator() });

  /** The browser would put spaces between pasted lines, and 100 above 200 would read as 100 200. */
  function keepLinesApart(event: ClipboardEvent<HTMLInputElement>): void {
    const pasted = event.clipboardData.getData("text/plain").trim();
    if (!hasLineBreak(pasted)) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    const [before, after] = [value.slice(0, selectionStart ?? 0), value.slice(selectionEnd ?? 0)];
    change(before + asShown(pasted).replaceAll("\n", " ↵ ") + after);
  }

  return (
    <input
      id={id}
      className="input number"
      type="text"
      inputMode={control.integer ? "numeric" : "decimal"}
      value={input?.type === "number" ? numberAsShown(input) : ""}
      data-long={(input?.type === "number" && input.text.length > SHORT_LENGTH) || undefined}
      onChange={(event) => change(event.target.value)}
      onPaste={keepLinesApart}
      {...AS_TYPED}
      {...ariaOf(props)}
    />
  );
}
