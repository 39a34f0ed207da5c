import { type ReactElement, use } from "react";
import { Button, type ButtonProps } from "./Button";
import { GuardContext } from "./guard";

/** A button that answers, and so does nothing while the guard is up. */
export function AnswerButton({ onClick, ...rest }: ButtonProps): ReactElement {
  const guarded = use(GuardContext).answers;
  return <Button aria-disabled={guarded || undefined} onClick={guarded ? undefined : onClick} {...rest} />;
}
