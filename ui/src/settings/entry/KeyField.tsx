import type { ReactElement } from "react";
import { TextField } from "./TextField";

interface KeyFieldProps {
  /** `null` leaves a saved key as it is, and an empty one removes it. */
  value: string | null;
  isSaved: boolean;
  hint: string;
  error: string | undefined;
  onChange: (key: string | null) => void;
}

/** A key for the keyring, from which it is never read back. */
export function KeyField({ value, isSaved, hint, error, onChange }: KeyFieldProps): ReactElement {
  const keepsSaved = isSaved && value === null;
  return (
    <div className="tight-stack">
      <TextField
        type="password"
        label="Key"
        placeholder={keepsSaved ? "Saved. Type here to replace it." : undefined}
        hint={`It is kept in your system’s keyring. ${hint}`}
        value={value ?? ""}
        error={error}
        onChange={(key) => onChange(key === "" ? null : key)}
      />
      {keepsSaved && (
        <button type="button" className="text-button small" onClick={() => onChange("")}>
          Remove the saved key
        </button>
      )}
    </div>
  );
}
