import { type ReactElement, type ReactNode, useId } from "react";
import "./Entry.css";

/** What ties a control to its label, hint and error. Addresses and names are never corrected or completed. */
export interface ControlProps {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string | undefined;
  spellCheck: false;
  autoCapitalize: "off";
  autoComplete: "off";
}

interface LabelledProps {
  label: string;
  hint?: string;
  error?: string;
  children: (control: ControlProps) => ReactNode;
}

export function FieldError({ id, message }: { id?: string; message: string }): ReactElement {
  return (
    <p id={id} className="danger small verbatim" role="alert">
      {message}
    </p>
  );
}

export function Labelled({ label, hint, error, children }: LabelledProps): ReactElement {
  const id = useId();
  const noteId = `${id}-note`;
  return (
    <div className="entry-field tight-stack">
      <label htmlFor={id} className="entry-label">
        {label}
      </label>
      {children({
        id,
        "aria-invalid": error !== undefined,
        "aria-describedby": error || hint ? noteId : undefined,
        spellCheck: false,
        autoCapitalize: "off",
        autoComplete: "off",
      })}
      {error && <FieldError id={noteId} message={error} />}
      {!error && hint && (
        <p id={noteId} className="small muted">
          {hint}
        </p>
      )}
    </div>
  );
}
