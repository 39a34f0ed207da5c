// A list of objects, lists or shapes.

import { type ComponentType, memo, type ReactElement, useCallback, useId, useLayoutEffect, useRef } from "react";
import type { Control, Input } from "../../api/types";
import type { ControlProps } from "../controls/control";
import { newInput } from "../controls/inputs";
import { AddRow, RemoveRow } from "../controls/RowButtons";
import { useRows } from "../controls/useRows";
import { PartError } from "./PartError";
import { type NestedProps, PlaceContext, useStep } from "./place";

interface RowProps {
  control: Control;
  input: Input;
  row: number;
  label: string;
  /** With no input, the row is removed. */
  onChange: (row: number, input?: Input) => void;
  Part: ComponentType<ControlProps>;
}

// A keystroke redraws its own row, however long the list is.
const Row = memo(function Row({ control, input, row, label, onChange, Part }: RowProps): ReactElement {
  const id = useId();
  const { place, error } = useStep(String(row));
  return (
    <div className="nested-row" data-item={control.type} data-at-fault={error ? true : undefined}>
      <span className="nested-row-number" aria-hidden>
        {row + 1}
      </span>
      <div>
        <PlaceContext value={place}>
          <Part
            control={control}
            input={input}
            onChange={(next) => onChange(row, next)}
            id={id}
            label={label}
            describedBy={error && `${id}error`}
            invalid={error !== undefined}
            required={false}
          />
        </PlaceContext>
        <PartError id={`${id}error`} control={control} error={error} />
      </div>
      <RemoveRow label={label} onClick={() => onChange(row)} />
    </div>
  );
});

export function NestedListControl(props: NestedProps<"nestedList">): ReactElement {
  const { control, input, onChange, label, describedBy, Part } = props;
  const rows = input?.type === "list" ? input.rows : [];
  const { root, keys, mounted, noteAdded, noteRemoved } = useRows<HTMLFieldSetElement>(rows.length);

  const latest = useRef<RowProps["onChange"]>(undefined);
  useLayoutEffect(() => {
    latest.current = (row, next) => {
      if (!next) noteRemoved(row);
      onChange({ type: "list", rows: next ? rows.with(row, next) : rows.toSpliced(row, 1) });
    };
  });
  const changeRow = useCallback<RowProps["onChange"]>((row, next) => latest.current?.(row, next), []);

  function add(): void {
    noteAdded();
    onChange({ type: "list", rows: [...rows, newInput(control.item)] });
  }

  return (
    <fieldset ref={root} aria-label={label} aria-describedby={describedBy}>
      {rows.slice(0, mounted).map((value, row) => (
        <Row
          key={keys[row]}
          control={control.item}
          input={value}
          row={row}
          label={`${label} ${row + 1}`}
          onChange={changeRow}
          Part={Part}
        />
      ))}
      <AddRow label={label} onClick={add} />
    </fieldset>
  );
}
