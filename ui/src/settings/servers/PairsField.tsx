import { Plus, X } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { flushSync } from "react-dom";
import type { Pair } from "../../api/types";
import { Button } from "../../components/Button";
import { FieldError } from "./Labelled";

interface PairsFieldProps {
  label: string;
  /** What one row is called, such as "Header". */
  noun: string;
  pairs: Pair[];
  error: string | undefined;
  onChange: (pairs: Pair[]) => void;
}

/** Rows of names and values. */
export function PairsField({ label, noun, pairs, error, onChange }: PairsFieldProps): ReactElement {
  const group = useRef<HTMLFieldSetElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);

  function add(): void {
    flushSync(() => onChange([...pairs, { name: "", value: "" }]));
    group.current?.querySelectorAll("input")[2 * pairs.length]?.focus();
  }

  function remove(index: number): void {
    addButton.current?.focus();
    onChange(pairs.filter((_, at) => at !== index));
  }

  return (
    <fieldset ref={group} className="entry-field">
      <legend className="entry-label">{label}</legend>
      {pairs.map((pair, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place, and holds no state
        <div key={index} className="entry-pair">
          {(["name", "value"] as const).map((part) => (
            <input
              key={part}
              className="input mono"
              aria-label={`${noun} ${index + 1} ${part}`}
              aria-invalid={error !== undefined && part === "name"}
              // biome-ignore lint/suspicious/noTemplateCurlyInString: the syntax of mcp.json
              placeholder={part === "name" ? "Name" : "Value, or ${env:NAME}"}
              spellCheck={false}
              autoComplete="off"
              value={pair[part]}
              onChange={({ target }) => onChange(pairs.with(index, { ...pair, [part]: target.value }))}
            />
          ))}
          <Button
            variant="quiet"
            size="icon"
            aria-label={`Remove ${noun.toLowerCase()} ${index + 1}`}
            onClick={() => remove(index)}
          >
            <X size={14} aria-hidden />
          </Button>
        </div>
      ))}
      {error && <FieldError message={error} />}
      <Button ref={addButton} size="small" onClick={add}>
        <Plus size={13} aria-hidden />
        Add {noun.toLowerCase()}
      </Button>
    </fieldset>
  );
}
