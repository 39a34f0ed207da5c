// What the server printed on its way to a failure.

import { type ReactElement, useLayoutEffect, useRef } from "react";
import { RawText } from "../components/RawText";

export function LastOutput({ label, stderr }: { label: string; stderr: string[] }): ReactElement {
  const figure = useRef<HTMLElement>(null);
  const text = stderr.join("\n");
  // A traceback ends with its cause.
  // biome-ignore lint/correctness/useExhaustiveDependencies: more lines move the end
  useLayoutEffect(() => {
    const box = figure.current?.querySelector<HTMLElement>(".code-box");
    if (!box) return;
    box.tabIndex = 0;
    box.scrollTo({ top: box.scrollHeight });
  }, [text]);
  return (
    <figure ref={figure} className="step-stderr tight-stack">
      <figcaption className="section-label">{label}</figcaption>
      <RawText text={text} what="stderr" firstLength={text.length} />
    </figure>
  );
}
