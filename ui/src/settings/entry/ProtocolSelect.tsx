import type { ReactElement } from "react";
import type { Protocol } from "../../api/types";
import { Select } from "../../components/Select";

const PROTOCOLS: Protocol[] = ["auto", "2025-11-25", "2026-07-28"];

interface ProtocolSelectProps {
  id?: string;
  "aria-label"?: string;
  /** What `auto` is called. */
  automatic: string;
  value: Protocol;
  onChange: (value: Protocol) => void;
}

export function ProtocolSelect({ automatic, onChange, ...select }: ProtocolSelectProps): ReactElement {
  return (
    <Select {...select} onChange={(event) => onChange(PROTOCOLS[event.target.selectedIndex] ?? "auto")}>
      {PROTOCOLS.map((protocol) => (
        <option key={protocol} value={protocol}>
          {protocol === "auto" ? automatic : protocol}
        </option>
      ))}
    </Select>
  );
}
