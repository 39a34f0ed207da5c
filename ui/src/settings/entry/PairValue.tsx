import { type ReactElement, useRef } from "react";
import { flushSync } from "react-dom";
import { Button } from "../../components/Button";
import { Stored, useIsStored } from "./Stored";
import { type Row, useIsSecret } from "./secrets";
import "./PairValue.css";

interface PairValueProps {
  /** Such as "Header 2". */
  label: string;
  row: Row;
  onChange: (row: Row) => void;
}

/** A row's value and its Secret switch. A stored value never reaches the window, so it can only be replaced. */
export function PairValue({ label, row, onChange }: PairValueProps): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  const secret = useIsSecret(row);
  const stored = row.decidedBy === undefined ? row.stored : undefined;
  const isStored = useIsStored(stored);
  // The stored secret stays until something is typed in its place.
  const keepsStored = row.value === row.replaces;

  function replace(): void {
    flushSync(() => onChange({ ...row, decidedBy: "person", replaces: row.value }));
    input.current?.focus();
  }

  function type(text: string): void {
    onChange({ ...row, value: text || (row.replaces ?? ""), decidedBy: row.decidedBy ?? "guess" });
  }

  if (stored !== undefined) {
    return (
      <div className="pair-value">
        <Stored name={stored} isStored={isStored} />
        <Button size="small" aria-label={`Replace ${label.toLowerCase()} value`} onClick={replace}>
          Replace
        </Button>
      </div>
    );
  }
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the syntax of mcp.json
  const placeholder = keepsStored ? "New value, or leave empty" : "Value, or ${env:NAME}";
  return (
    <div className="pair-value">
      <input
        ref={input}
        type={secret ? "password" : "text"}
        className="input mono"
        aria-label={`${label} value`}
        placeholder={placeholder}
        spellCheck={false}
        autoComplete="off"
        value={keepsStored ? "" : row.value}
        onChange={({ target }) => type(target.value)}
      />
      <label className="pair-secret" title="Keep the value in the keyring, not in mcp.json">
        <input
          type="checkbox"
          className="checkbox"
          aria-label={`${label} is secret`}
          checked={secret}
          onChange={({ target }) => onChange({ ...row, secret: target.checked, decidedBy: "person" })}
        />
        Secret
      </label>
    </div>
  );
}
