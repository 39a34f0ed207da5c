import type { ReactElement } from "react";
import type { Protocol } from "../../api/types";
import { Select } from "../../components/Select";

const ERAS: Protocol[] = ["auto", "2026-07-28", "2025-11-25"];
export const VERSIONS: Protocol[] = [...ERAS, "2025-06-18", "2025-03-26", "2024-11-05"];

interface ProtocolSelectProps {
  id?: string;
  "aria-label"?: string;
  /** What `auto` is called. */
  automatic: string;
  choices?: Protocol[];
  value: Protocol;
  onChange: (value: Protocol) => void;
}

export function ProtocolSelect({ automatic, choices = ERAS, onChange, ...select }: ProtocolSelectProps): ReactElement {
  return (
    <Select {...select} onChange={(event) => onChange(choices[event.target.selectedIndex] ?? "auto")}>
      {choices.map((protocol) => (
        <option key={protocol} value={protocol}>
          {protocol === "auto" ? automatic : protocol}
        </option>
      ))}
    </Select>
  );
}
