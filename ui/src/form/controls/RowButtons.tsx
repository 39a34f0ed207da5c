import { Plus, X } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../components/Button";

interface RowButtonProps {
  label: string;
  onClick: () => void;
}

export function AddRow({ label, onClick }: RowButtonProps): ReactElement {
  return (
    <div>
      <Button size="small" aria-label={`Add to ${label}`} onClick={onClick}>
        <Plus size={14} aria-hidden />
        Add
      </Button>
    </div>
  );
}

export function RemoveRow({ label, onClick }: RowButtonProps): ReactElement {
  return (
    <Button variant="quiet" size="icon" aria-label={`Remove ${label}`} onClick={onClick}>
      <X size={14} aria-hidden />
    </Button>
  );
}
