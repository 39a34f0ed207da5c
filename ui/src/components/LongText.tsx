import { type ReactElement, useMemo, useState } from "react";
import { Button } from "./Button";
import "./LongText.css";

/** As much as is laid out without a pause that one would notice. */
const STEP = 50_000;

interface LongTextProps {
  text: string;
  /** How many characters to show at first. */
  firstLength?: number;
  className?: string;
  /** Is given only as much of the text as is shown. */
  layOut?: ((text: string) => string) | undefined;
}

/** Never between the halves of a surrogate pair. */
function cutAt(text: string, length: number): string {
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length + 1 : length);
}

/** A server's text as it is, a part at a time when it is long. */
export function LongText({ text, firstLength = 20_000, className = "", layOut }: LongTextProps): ReactElement {
  const [length, setLength] = useState(firstLength);
  const shown = cutAt(text, length);
  const left = text.length - shown.length;
  const laidOut = useMemo(() => (layOut ? layOut(shown) : shown), [layOut, shown]);
  return (
    <div className="long-text tight-stack">
      <div className={`verbatim ${className}`} dir="auto">
        {laidOut}
        {left > 0 && "…"}
      </div>
      {left > 0 && (
        <Button size="small" onClick={() => setLength(length + STEP)}>
          Show more{left > STEP && ` (${left.toLocaleString()} characters left)`}
        </Button>
      )}
    </div>
  );
}
