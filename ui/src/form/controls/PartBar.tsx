// Says which part of a long text is on the screen, and leads to the others.

import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../components/Button";
import { Select } from "../../components/Select";
import type { TextParts } from "./useTextParts";

function describe({ before, after }: TextParts["reach"]): string {
  if (before && after) return "All parts are selected.";
  if (before || after) return `All ${before ? "earlier" : "later"} parts are selected too.`;
  return "This long text is shown in parts. All of it is sent.";
}

export function PartBar({ label, parts, reach, show }: TextParts & { label: string }): ReactElement {
  const { starts, shown } = parts;
  const step = (by: number): void => show(Math.min(Math.max(shown + by, 0), starts.length - 1));
  return (
    <div className="text-parts small">
      <span className="muted truncate" aria-live="polite">
        {describe(reach)}
      </span>
      <Button
        variant="quiet"
        size="icon"
        aria-label={`Previous part of ${label}`}
        aria-disabled={shown === 0}
        onClick={() => step(-1)}
      >
        <ChevronLeft size={16} aria-hidden />
      </Button>
      <Select aria-label={`Part of ${label}`} value={shown} onChange={(event) => show(Number(event.target.value))}>
        {starts.map((_, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
          <option key={index} value={index}>
            Part {index + 1} of {starts.length}
          </option>
        ))}
      </Select>
      <Button
        variant="quiet"
        size="icon"
        aria-label={`Next part of ${label}`}
        aria-disabled={shown === starts.length - 1}
        onClick={() => step(1)}
      >
        <ChevronRight size={16} aria-hidden />
      </Button>
    </div>
  );
}
