import { Check, Copy } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { Button } from "./Button";

/** `what` completes the button's name, as in "Copy path". */
export function CopyButton({ text, what }: { text: string; what: string }): ReactElement {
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

  return (
    <Button variant="quiet" size="small" aria-label={`${outcome ?? "Copy"} ${what}`} onClick={copy}>
      {outcome === "Copied" ? <Check size={13} aria-hidden /> : <Copy size={13} aria-hidden />}
      {outcome ?? "Copy"}
    </Button>
  );
}
