import { type ComponentType, type ReactElement, useEffect, useState } from "react";

type Load = () => Promise<ComponentType>;

const loaded = new Map<Load, ReactElement>();

/** Keeps a part's code out of the launch. Suspense would hold the part back for 300 ms after it has arrived. */
export function Lazy({ load }: { load: Load }): ReactElement | null {
  const [part, setPart] = useState(loaded.get(load) ?? null);
  useEffect(() => {
    load().then(
      (Part) => {
        const element = loaded.get(load) ?? <Part />;
        loaded.set(load, element);
        setPart(element);
      },
      // Thrown while drawing, it reaches the error boundary.
      (failure: unknown) =>
        setPart(() => {
          throw failure;
        }),
    );
  }, [load]);
  return part;
}
