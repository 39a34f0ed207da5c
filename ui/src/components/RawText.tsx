import { type ReactElement, useMemo } from "react";
import { CopyButton } from "./CopyButton";
import { indentJson } from "./indentJson";
import { LongText } from "./LongText";
import { showInvisible } from "./ServerName";
import "./RawText.css";

interface RawTextProps {
  text: string;
  /** Completes the name of the Copy button, which copies `text` untouched. */
  what: string;
  /** JSON is indented. */
  json?: boolean;
  firstLength?: number;
}

/** What crossed the wire, for someone who needs every character of it. */
export function RawText({ text, what, json = false, firstLength = 1500 }: RawTextProps): ReactElement {
  const shown = useMemo(() => (json ? indentJson(text) : text).replace(/[^\n\t]+/g, showInvisible), [text, json]);
  return (
    <div className="raw-text copyable" translate="no">
      <CopyButton text={text} what={what} />
      <LongText text={shown} firstLength={firstLength} className="mono code-box" />
    </div>
  );
}
