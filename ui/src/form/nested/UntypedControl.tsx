// A value that the schema says nothing about: its type, and the control for that type.

import type { ReactElement } from "react";
import type { Control, Input } from "../../api/types";
import { Select } from "../../components/Select";
import { decimalSeparator } from "../controls/locale";
import type { NestedProps } from "./place";
import { setAsideOf, withSetAside } from "./setAside";

interface ValueType {
  name: string;
  control?: Control;
  /** `text` is what the value's former type held. */
  start: (text: string) => Input;
}

const TEXT: ValueType = {
  name: "Text",
  control: { type: "text", multiline: false, format: null, placeholder: null },
  start: (text) => ({ type: "text", text }),
};

const TYPES: Partial<Record<string, ValueType>> = {
  text: TEXT,
  number: {
    name: "Number",
    control: { type: "number", integer: false },
    start: (text) => ({ type: "number", text, decimal: decimalSeparator() }),
  },
  boolean: { name: "Yes or no", control: { type: "boolean" }, start: () => ({ type: "boolean", value: false }) },
  list: {
    name: "List",
    control: { type: "nestedList", item: { type: "any" } },
    start: () => ({ type: "list", rows: [] }),
  },
  object: {
    name: "Object",
    control: { type: "object", fields: [], other: { type: "any" }, open: true },
    start: () => ({ type: "object", members: [] }),
  },
  null: { name: "Null", start: () => ({ type: "null" }) },
};

function textIn(input: Input | undefined): string {
  return input && "text" in input ? input.text : "";
}

export function UntypedControl({ Part, ...props }: NestedProps<"any">): ReactElement {
  const { input, onChange, label } = props;
  const type = input && TYPES[input.type] ? input.type : "text";
  const { control } = TYPES[type] ?? TEXT;

  function pick(next: string): void {
    const setAside = new Map(setAsideOf(input));
    if (input?.type === type) setAside.set(type, input);
    const [text, earlier] = [textIn(input), setAside.get(next)];
    const isOneLine = !(text + textIn(earlier)).includes("\n");
    const carriesText = text !== "" && isOneLine && (next === "text" || next === "number");
    const fresh = (TYPES[next] ?? TEXT).start(carriesText ? text : "");
    onChange(withSetAside(carriesText ? fresh : (earlier ?? fresh), setAside));
  }

  const edit = (next: Input): void => onChange(withSetAside(next, setAsideOf(input)));

  return (
    <div className="untyped" data-group={type === "list" || type === "object" || undefined}>
      <Select aria-label={`${label} type`} value={type} onChange={(event) => pick(event.target.value)}>
        {Object.entries(TYPES).map(([value, option]) => (
          <option key={value} value={value}>
            {option?.name}
          </option>
        ))}
      </Select>
      {control && <Part {...props} key={type} control={control} onChange={edit} />}
    </div>
  );
}
