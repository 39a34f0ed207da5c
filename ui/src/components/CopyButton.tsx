import { Check, Copy } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { Button } from "./Button";

interface CopyButtonProps {
  text: string;
  /** Completes the button's name, as in "Copy path". */
  what: string;
  /** Shows that whole name, for a button that does not sit beside its text. */
  standsAlone?: boolean;
}

export function CopyButton({ text, what, standsAlone = false }: CopyButtonProps): ReactElement {
  const [outcome, setOutcome] = useState<"Copied" | "Could not copy" | null>(null);

  useEffect(() => {
    if (outcome === null) return undefined;
    const timer = setTimeout(() => setOutcome(null), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome("Could not copy");
    }
  }

  const verb = outcome ?? "Copy";
  const name = `${verb} ${what}`;
  return (
    <Button variant={standsAlone ? "secondary" : "quiet"} size="small" aria-label={name} onClick={copy}>
      {outcome === "Copied" ? <Check size={13} aria-hidden /> : <Copy size={13} aria-hidden />}
      {standsAlone ? name : verb}
    </Button>
  );
}
