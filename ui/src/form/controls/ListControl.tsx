import type { ComponentType, ReactElement } from "react";
import type { Input } from "../../api/types";
import { type ControlProps, emptyInput } from "./control";
import { AddRow, RemoveRow } from "./RowButtons";
import { useRows } from "./useRows";

interface ListControlProps extends ControlProps<"list"> {
  Row: ComponentType<ControlProps>;
}

export function ListControl(props: ListControlProps): ReactElement {
  const { control, input, onChange, id, label, describedBy, invalid, Row } = props;
  const rows = input?.type === "list" ? input.rows : [];
  const { root, keys, mounted, noteAdded, noteRemoved } = useRows<HTMLFieldSetElement>(rows.length);

  function change(next: Input[]): void {
    onChange({ type: "list", rows: next });
  }

  function add(): void {
    noteAdded();
    change([...rows, control.item.type === "boolean" ? { type: "boolean", value: false } : emptyInput(control.item)]);
  }

  function remove(removed: number): void {
    noteRemoved(removed);
    change(rows.filter((_, row) => row !== removed));
  }

  return (
    <fieldset ref={root} aria-label={label} aria-describedby={describedBy}>
      {rows.slice(0, mounted).map((value, row) => (
        <div key={keys[row]} className="rows-row">
          <Row
            control={control.item}
            input={value}
            onChange={(next) => change(rows.with(row, next))}
            id={row === 0 ? id : `${id}-${keys[row]}`}
            label={`${label} ${row + 1}`}
            describedBy={describedBy}
            invalid={invalid}
            required={false}
          />
          <RemoveRow label={`${label} ${row + 1}`} onClick={() => remove(row)} />
        </div>
      ))}
      <AddRow label={label} onClick={add} />
    </fieldset>
  );
}
