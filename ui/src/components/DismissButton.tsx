import { X } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "./Button";

export function DismissButton({ onClick }: { onClick: () => void }): ReactElement {
  return (
    <Button once variant="quiet" size="icon" aria-label="Dismiss" title="Dismiss" onClick={onClick}>
      <X size={14} aria-hidden />
    </Button>
  );
}
