import { Plus, X } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { flushSync } from "react-dom";
import { Button } from "../../components/Button";
import { FieldError } from "./Labelled";
import { PairValue } from "./PairValue";
import { type Row, renamed } from "./secrets";

interface PairsFieldProps {
  label: string;
  /** What one row is called, such as "Header". */
  noun: string;
  pairs: Row[];
  error: string | undefined;
  onChange: (pairs: Row[]) => void;
}

/** Rows of names and values. */
export function PairsField({ label, noun, pairs, error, onChange }: PairsFieldProps): ReactElement {
  const group = useRef<HTMLFieldSetElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);

  function add(): void {
    flushSync(() => onChange([...pairs, { name: "", value: "", secret: false }]));
    group.current?.querySelectorAll<HTMLElement>(".entry-pair > input")[pairs.length]?.focus();
  }

  function remove(index: number): void {
    addButton.current?.focus();
    onChange(pairs.filter((_, at) => at !== index));
  }

  return (
    <fieldset ref={group} className="entry-field tight-stack">
      <legend className="entry-label">{label}</legend>
      {pairs.map((pair, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place, and its name is being typed
        <div key={index} className="entry-pair">
          <input
            className="input mono"
            aria-label={`${noun} ${index + 1} name`}
            aria-invalid={error !== undefined}
            placeholder="Name"
            spellCheck={false}
            autoComplete="off"
            value={pair.name}
            onChange={({ target }) => onChange(pairs.with(index, renamed(pair, target.value)))}
          />
          <PairValue label={`${noun} ${index + 1}`} row={pair} onChange={(row) => onChange(pairs.with(index, row))} />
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
