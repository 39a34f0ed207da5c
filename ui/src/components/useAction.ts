import { useRef, useState } from "react";
import { asHostError } from "../api/host";
import type { HostError } from "../api/types";

export interface Action {
  pending: boolean;
  /** Why the last run failed. */
  error: HostError | null;
  /** Does nothing while an earlier run is under way. */
  run: (work: () => Promise<unknown>) => void;
  clearError: () => void;
}

/** Something that the person asks of the host: one run at a time, and a failure is kept to be shown. */
export function useAction(): Action {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<HostError | null>(null);
  const running = useRef(false);

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setPending(true);
    setError(null);
    try {
      await work();
    } catch (failure) {
      setError(asHostError(failure));
    } finally {
      running.current = false;
      setPending(false);
    }
  }

  return { pending, error, run, clearError: () => setError(null) };
}
