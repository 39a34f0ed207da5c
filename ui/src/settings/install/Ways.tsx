import { type ReactElement, useId } from "react";
import type { InstallWay } from "../../api/types";

interface WaysProps {
  ways: InstallWay[];
  picked: number;
  onChange: (picked: number) => void;
}

export function Ways({ ways, picked, onChange }: WaysProps): ReactElement {
  const group = useId();
  return (
    <fieldset className="found-source" aria-label="How to run it">
      {ways.map(({ label, detail, downloads, obstacle }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two can look alike, and the list never changes
        <label key={index} className="found-choice">
          <input
            type="radio"
            className="checkbox"
            name={group}
            disabled={obstacle !== null}
            checked={picked === index}
            onChange={() => onChange(index)}
          />
          <span className="found-facts">
            <span className="entry-label">{label}</span>
            <code dir="ltr">{detail}</code>
            {downloads && (
              <span className="small muted">When you continue, Midcall downloads it and checks its SHA-256.</span>
            )}
            {obstacle !== null && <span className="small muted">{obstacle}</span>}
          </span>
        </label>
      ))}
    </fieldset>
  );
}
