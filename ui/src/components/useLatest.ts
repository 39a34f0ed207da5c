import { useEffect, useRef, useState } from "react";
import { asHostError } from "../api/host";

export interface Latest<T> {
  /** The last value that was read, which stays while the next is on its way. */
  value: T | null;
  failure: string | null;
}

/** Reads again whenever `read` changes: one reading at a time, and only the latest, since one can be slower than typing. */
export function useLatest<T>(read: () => Promise<T>): Latest<T> {
  const [latest, setLatest] = useState<Latest<T>>({ value: null, failure: null });
  const reading = useRef<Promise<void>>(Promise.resolve());

  useEffect(() => {
    let wanted = true;
    async function readIfWanted(): Promise<void> {
      if (wanted) setLatest({ value: await read(), failure: null });
    }
    const fail = (error: unknown): void => setLatest(({ value }) => ({ value, failure: asHostError(error).message }));
    reading.current = reading.current.then(readIfWanted).catch(fail);
    return () => {
      wanted = false;
    };
  }, [read]);

  return latest;
}
