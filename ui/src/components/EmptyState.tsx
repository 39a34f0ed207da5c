import type { ReactElement, ReactNode } from "react";
import "./EmptyState.css";

interface EmptyStateProps {
  title: ReactNode;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ title, children, action }: EmptyStateProps): ReactElement {
  return (
    <div className="empty-state">
      <p className="strong">{title}</p>
      <p className="muted">{children}</p>
      {action}
    </div>
  );
}
