import type { ComponentProps, ReactElement } from "react";
import "./Button.css";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "secondary" | "quiet" | "danger";
  /** "icon" is a small square, which needs an `aria-label`. */
  size?: "regular" | "small" | "icon";
  /** Ignores the second half of a double click, also when the first half hit the button that was here before. */
  once?: boolean;
}

export function Button(props: ButtonProps): ReactElement {
  const { variant = "secondary", size = "regular", once = false, className = "", onClick, ...rest } = props;
  return (
    <button
      type="button"
      className={`button button-${variant} button-${size} ${className}`}
      onClick={(event) => (once && event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...rest}
    />
  );
}
