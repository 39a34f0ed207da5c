import type { ReactElement } from "react";
import { Labelled } from "./Labelled";

interface TextFieldProps {
  label: string;
  value: string;
  hint?: string;
  error?: string;
  placeholder?: string;
  mono?: boolean;
  type?: "text" | "password";
  disabled?: boolean;
  onChange: (value: string) => void;
}

export function TextField({ label, hint, error, mono, type, onChange, ...input }: TextFieldProps): ReactElement {
  return (
    <Labelled label={label} hint={hint} error={error}>
      {(control) => {
        const shared = { ...control, ...input, className: mono ? "input mono" : "input" };
        // An input would drop the line breaks of a quoted argument.
        return input.value.includes("\n") ? (
          <textarea {...shared} rows={4} onChange={(event) => onChange(event.target.value)} />
        ) : (
          <input {...shared} type={type} onChange={(event) => onChange(event.target.value)} />
        );
      }}
    </Labelled>
  );
}
