// What stands above a control, or beside a checkbox: its label, hints and description.

import type { ReactElement, ReactNode } from "react";
import type { Field } from "../../api/types";

interface FieldHeadProps {
  /** The control's. The hint and the description get theirs from it, for `aria-describedby`. */
  id: string;
  field: Field;
  hint: string;
  /** More hints. */
  children?: ReactNode;
}

export function FieldHead({ id, field: { label, description }, hint, children }: FieldHeadProps): ReactElement {
  return (
    <div className="field-head">
      <div className="field-title">
        <label htmlFor={id} dir="auto">
          {label}
        </label>{" "}
        {hint && (
          <span id={`${id}hint`} className="field-hint">
            {hint}
          </span>
        )}
        {children}
      </div>
      {description && (
        <p id={`${id}description`} className="field-description verbatim" dir="auto">
          {description}
        </p>
      )}
    </div>
  );
}
