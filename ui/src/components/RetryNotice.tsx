import type { ReactElement } from "react";
import { Button } from "./Button";
import { Notice } from "./Notice";

interface RetryNoticeProps {
  message: string;
  onRetry: () => void;
  label?: string;
  className?: string;
}

/** Why something could not be read, with the button that reads it again. */
export function RetryNotice({ message, onRetry, label = "Try again", className }: RetryNoticeProps): ReactElement {
  const retry = (
    <Button size="small" onClick={onRetry}>
      {label}
    </Button>
  );
  return (
    <Notice tone="error" className={className} action={retry}>
      {message}
    </Notice>
  );
}
