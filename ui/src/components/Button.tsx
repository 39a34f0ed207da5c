import type { ComponentProps, ReactElement } from "react";
import "./Button.css";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "secondary" | "quiet" | "danger";
  /** "icon" is a small square, which needs an `aria-label`. */
  size?: "regular" | "small" | "icon";
}

export function Button({
  variant = "secondary",
  size = "regular",
  className = "",
  ...rest
}: ButtonProps): ReactElement {
  return <button type="button" className={`button button-${variant} button-${size} ${className}`} {...rest} />;
}
