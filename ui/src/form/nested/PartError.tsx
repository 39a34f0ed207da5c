import type { ReactElement } from "react";
import type { Control } from "../../api/types";
import { inLocale } from "../controls/control";

interface PartErrorProps {
  id: string;
  control: Control;
  error: string | undefined;
}

export function PartError({ id, control, error }: PartErrorProps): ReactElement {
  return (
    <div className="field-messages" aria-live="polite">
      {error && (
        <p id={id} className="danger">
          {inLocale(control, error)}
        </p>
      )}
    </div>
  );
}
