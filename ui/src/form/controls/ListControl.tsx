import { Plus, X } from "lucide-react";
import { type ComponentType, type ReactElement, useLayoutEffect, useRef, useState } from "react";
import type { Input } from "../../api/types";
import { Button } from "../../components/Button";
import { useGradualCount } from "../../components/useGradualCount";
import { type ControlProps, emptyInput } from "./control";
import { focusControl } from "./focus";

const ROWS_PER_FRAME = 50;

interface ListControlProps extends ControlProps<"list"> {
  Row: ComponentType<ControlProps>;
}

export function ListControl(props: ListControlProps): ReactElement {
  const { control, input, onChange, id, label, describedBy, invalid, Row } = props;
  const rows = input?.type === "list" ? input.rows : [];
  // Rows hold state of their own, such as a half-typed time, so each keeps its key when one above is removed.
  const [keys, setKeys] = useState(() => rows.map((_, row) => row));
  if (keys.length !== rows.length) setKeys(rows.map((_, row) => row));
  const [focusRequest, setFocusRequest] = useState<{ row: number } | null>(null);
  const root = useRef<HTMLFieldSetElement>(null);
  const mounted = useGradualCount(rows.length, ROWS_PER_FRAME, ROWS_PER_FRAME, (focusRequest?.row ?? 0) + 1);

  useLayoutEffect(() => {
    if (!focusRequest) return;
    const row = root.current?.children[focusRequest.row];
    focusControl(row);
    row?.scrollIntoView({ block: "nearest" });
  }, [focusRequest]);

  function change(next: Input[]): void {
    onChange({ type: "list", rows: next });
  }

  function add(): void {
    setKeys([...keys, (keys.at(-1) ?? -1) + 1]);
    change([...rows, control.item.type === "boolean" ? { type: "boolean", value: false } : emptyInput(control.item)]);
    setFocusRequest({ row: rows.length });
  }

  function remove(removed: number): void {
    setKeys(keys.filter((_, row) => row !== removed));
    change(rows.filter((_, row) => row !== removed));
    setFocusRequest({ row: removed });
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
          <Button variant="quiet" size="icon" aria-label={`Remove ${label} ${row + 1}`} onClick={() => remove(row)}>
            <X size={14} aria-hidden />
          </Button>
        </div>
      ))}
      <div>
        <Button size="small" aria-label={`Add to ${label}`} onClick={add}>
          <Plus size={14} aria-hidden />
          Add
        </Button>
      </div>
    </fieldset>
  );
}
