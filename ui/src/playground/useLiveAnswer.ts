import { useEffect, useState } from "react";
import { asHostError, rpc } from "../api/host";
import type { PlaygroundAnswer } from "../api/types";
import type { FormState } from "../form/FormState";

/** What Submit would send, renewed after every edit, with one request in flight. */
export function useLiveAnswer(id: number, state: FormState): PlaygroundAnswer | null {
  const [answer, setAnswer] = useState<PlaygroundAnswer | null>(null);

  useEffect(() => {
    let wanted = true;
    let trying = false;
    let stale = false;

    async function renew(): Promise<void> {
      stale = true;
      if (trying) return;
      trying = true;
      while (stale && wanted) {
        stale = false;
        const next = await rpc({ type: "tryPlayground", id, draft: state.draft() }).catch((failure: unknown) => ({
          result: null,
          errors: [{ field: "", message: asHostError(failure).message }],
        }));
        if (wanted) setAnswer(next);
      }
      trying = false;
    }

    void renew();
    const stops = state.fields.map((_, index) => state.field(index).subscribe(renew));
    return () => {
      wanted = false;
      for (const stop of stops) stop();
    };
  }, [id, state]);

  return answer;
}
