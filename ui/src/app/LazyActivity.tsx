import { type ReactElement, useEffect, useState } from "react";
import { asHostError } from "../api/host";
import { Crash } from "./Crash";

let loaded: ReactElement | null = null;

/** Keeps Activity's code out of the launch. Suspense would hold the screen back for 300 ms after it has arrived. */
export function LazyActivity(): ReactElement | null {
  const [screen, setScreen] = useState(loaded);
  useEffect(() => {
    import("../activity/ActivityScreen").then(
      ({ ActivityScreen }) => {
        loaded ??= <ActivityScreen />;
        setScreen(loaded);
      },
      (failure: unknown) => setScreen(<Crash cause={asHostError(failure).message} />),
    );
  }, []);
  return screen;
}
