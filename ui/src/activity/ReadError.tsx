import type { ReactElement } from "react";
import type { HostError } from "../api/types";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";

interface ReadErrorProps {
  error: HostError;
  onRetry: () => void;
  className?: string;
}

export function ReadError({ error, onRetry, className }: ReadErrorProps): ReactElement {
  const retry = (
    <Button size="small" onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <Notice tone="error" className={className} action={retry}>
      {error.message}
    </Notice>
  );
}
