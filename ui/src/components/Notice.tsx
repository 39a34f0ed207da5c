import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import "./Notice.css";

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

interface NoticeProps {
  /** An error is announced as an alert. */
  tone?: keyof typeof ICONS;
  /** A button that deals with it. */
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Notice({ tone = "info", action, className = "", children }: NoticeProps): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className={`notice notice-${tone} ${className}`} role={tone === "error" ? "alert" : undefined}>
      <Icon size={16} aria-hidden />
      <div className="notice-text">{children}</div>
      {action}
    </div>
  );
}
