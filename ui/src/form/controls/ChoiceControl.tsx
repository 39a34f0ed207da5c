// One or several of a set: chips while they can be read at a glance, a searchable list beyond that.

import type { ReactElement } from "react";
import type { Control } from "../../api/types";
import { ariaOf, type ControlProps, pickedIn } from "./control";
import { SearchableList } from "./SearchableList";
import "./choice.css";

const MAX_CHIPS = { choice: 5, multiChoice: 8 };

export function hasChips(control: Control): boolean {
  return "options" in control && control.options.length <= MAX_CHIPS[control.type];
}

export function ChoiceControl(props: ControlProps<"choice" | "multiChoice">): ReactElement {
  const { control, input, onChange, id } = props;
  const { options } = control;
  const several = control.type === "multiChoice";
  const picked = pickedIn(input);

  function pick(option: number): void {
    const toggled = picked.includes(option) ? picked.filter((other) => other !== option) : [...picked, option];
    onChange({ type: "choice", picked: several ? toggled : [option] });
  }

  if (options.length === 0) return <p className="muted">The server gave nothing to choose from.</p>;
  if (!hasChips(control)) return <SearchableList {...props} picked={picked} onPick={pick} />;
  return (
    <div
      role={several ? "group" : "radiogroup"}
      className="chips"
      data-described={options.some((option) => option.description) || undefined}
      {...ariaOf(several ? { ...props, required: false, invalid: false } : props)}
    >
      {options.map(({ label, description }, option) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an option's index is its identity
        <label key={option} className="chip" dir="auto" data-picked={picked.includes(option) || undefined}>
          <input
            type={several ? "checkbox" : "radio"}
            name={id}
            checked={picked.includes(option)}
            aria-invalid={(several && props.invalid) || undefined}
            onChange={() => pick(option)}
          />
          {several && <span className="tick" />}
          {label}
          {description && <span className="chip-description"> {description}</span>}
        </label>
      ))}
    </div>
  );
}
