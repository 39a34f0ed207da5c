// A large result comes in no event. It is fetched once its place is on the screen.

import { type ReactElement, type ReactNode, useEffect, useRef, useState } from "react";
import { onReply, rpc } from "../api/host";
import type { ResultView } from "../api/types";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { fileSize } from "./fileSize";

interface WithheldResultProps {
  call: number;
  bytes: number;
  children: (result: ResultView) => ReactNode;
}

export function WithheldResult({ call, bytes, children }: WithheldResultProps): ReactElement {
  const place = useRef<HTMLDivElement>(null);
  const [isWanted, setWanted] = useState(false);
  const [result, setResult] = useState<ResultView | null>(null);
  const [problem, setProblem] = useState<string | null>(null);

  useEffect(() => {
    const sight = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && setWanted(true));
    if (place.current) sight.observe(place.current);
    return () => sight.disconnect();
  }, []);
  useEffect(() => {
    if (!isWanted) return undefined;
    return onReply(rpc({ type: "results", request: { type: "read", id: call } }), setResult, setProblem);
  }, [call, isWanted]);

  if (problem !== null) return <Notice tone="error">{problem}</Notice>;
  if (result) return <div className="result-fetched stack">{children(result)}</div>;
  // The room keeps the calls below it off the screen, as the result will.
  return (
    <div ref={place} className="result-withheld">
      {isWanted ? (
        <p className="muted">Loading {fileSize(bytes)}…</p>
      ) : (
        <Button size="small" onClick={() => setWanted(true)}>
          Show the result ({fileSize(bytes)})
        </Button>
      )}
    </div>
  );
}
