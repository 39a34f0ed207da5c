// A choice between shapes, and the controls of the one that is picked.

import { type ReactElement, useMemo } from "react";
import { Select } from "../../components/Select";
import { ChoiceControl } from "../controls/ChoiceControl";
import { pickedIn } from "../controls/control";
import { newInput } from "../controls/inputs";
import type { NestedProps } from "./place";
import { setAsideOf, withSetAside } from "./setAside";

/** More would need the search of a long choice, whose unfinished text has no place in a shape. */
const MOST_CHIPS = 5;

export function ShapesControl({ Part, ...props }: NestedProps<"shapes">): ReactElement {
  const { control, input, onChange, id, label, describedBy, invalid } = props;
  const picked = input?.type === "shape" ? input : undefined;
  const shape = picked && control.shapes[picked.shape];
  const options = useMemo(() => control.shapes.map(({ option }) => option), [control]);

  function pick(index: number | undefined): void {
    const next = index === undefined ? undefined : control.shapes[index];
    if (index === undefined || !next) return;
    const setAside = new Map(setAsideOf(input));
    if (picked) setAside.set(picked.shape, picked.input);
    const held = setAside.get(index) ?? newInput(next.control);
    onChange(withSetAside({ type: "shape", shape: index, input: held }, setAside));
  }

  return (
    <div className="shapes">
      {options.length <= MOST_CHIPS ? (
        <ChoiceControl
          {...props}
          control={{ type: "choice", options }}
          input={{ type: "choice", picked: picked ? [picked.shape] : [] }}
          invalid={invalid && !picked}
          onChange={(next) => pick(pickedIn(next)[0])}
        />
      ) : (
        <Select
          id={id}
          aria-label={label}
          aria-describedby={describedBy}
          aria-invalid={(invalid && !picked) || undefined}
          value={picked?.shape ?? ""}
          onChange={(event) => pick(Number(event.target.value))}
        >
          <option value="" disabled>
            Choose…
          </option>
          {options.map((option, index) => (
            <option key={option.label} value={index}>
              {option.label}
            </option>
          ))}
        </Select>
      )}
      {picked && shape && (
        <Part
          {...props}
          key={picked.shape}
          control={shape.control}
          input={picked.input}
          onChange={(next) => onChange(withSetAside({ ...picked, input: next }, setAsideOf(input)))}
          id={`${id}-shape`}
          label={`${label}: ${shape.option.label}`}
        />
      )}
    </div>
  );
}
