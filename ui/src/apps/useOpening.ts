// Opens a server's page, and opens it again when what the person allows has changed.

import { useEffect, useEffectEvent, useState } from "react";
import { asHostError, onReply } from "../api/host";
import { useHost, watchHost } from "../api/store";
import type { AppOpening, AppSubject } from "../api/types";
import { askApps } from "./askApps";

export type Opening = AppOpening | { type: "reading" } | { type: "failed"; fault: string };

interface Opener {
  opening: Opening;
  fail: (fault: string) => void;
  retry: () => void;
}

/** `subject` is read once. Give the component a `key` that changes with it. */
export function useOpening(subject: AppSubject): Opener {
  const [opening, setOpening] = useState<Opening>({ type: "reading" });
  const [attempt, setAttempt] = useState({ retry: false });
  const servers = useHost((host) => host.servers);
  const revision = useHost((host) => host.appsRevision);
  const frame = opening.type === "frame" ? opening.frame : null;
  const fail = (fault: string): void => setOpening({ type: "failed", fault });

  const open = useEffectEvent((retry: boolean) => askApps({ type: "open", subject, retry }));
  useEffect(() => {
    let isWanted = true;
    setOpening({ type: "reading" });
    open(attempt.retry).then(
      (opened) => {
        if (isWanted) setOpening(opened);
        else if (opened.type === "frame") void askApps({ type: "close", frame: opened.frame, fault: null });
      },
      (failure: unknown) => isWanted && setOpening({ type: "failed", fault: asHostError(failure).message }),
    );
    return () => {
      isWanted = false;
    };
  }, [attempt]);

  // A page that runs keeps its state for as long as the host still allows it.
  // biome-ignore lint/correctness/useExhaustiveDependencies: either change may have ended its permission
  useEffect(() => {
    if (frame === null) return undefined;
    const reopen = (): void => setAttempt({ retry: false });
    return onReply(askApps({ type: "check", frame }), () => {}, reopen);
  }, [frame, servers, revision]);

  useEffect(() => {
    if (frame !== null) return undefined;
    return watchHost((now, before) => now.appsRevision !== before.appsRevision && setAttempt({ retry: false }));
  }, [frame]);

  return { opening, fail, retry: () => setAttempt({ retry: true }) };
}
