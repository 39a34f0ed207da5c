import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";
import "./Select.css";

export function Select({ className = "", ...select }: ComponentProps<"select">): ReactElement {
  return (
    <div className={`select ${className}`}>
      <select {...select} className="input truncate" />
      <ChevronDown size={14} aria-hidden />
    </div>
  );
}
