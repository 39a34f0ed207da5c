// What a step opens to: its frames, with the server's stderr and the findings beside them.

import { ArrowLeft, ArrowRight } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { ActivityRow, Frame, Step } from "../api/types";
import { FieldMessages } from "../components/FieldMessages";
import { Paged } from "../components/Paged";
import { RawText } from "../components/RawText";
import { duration } from "../components/time";
import { countsOf } from "./words";

function FrameView({ frame, since }: { frame: Frame; since: number }): ReactElement {
  const Arrow = frame.outgoing ? ArrowRight : ArrowLeft;
  return (
    <figure className="wire-part tight-stack">
      <figcaption className="section-label">
        <Arrow size={12} aria-hidden />
        {frame.outgoing ? "Sent" : "Received"}
        <span className="push-end">+{duration(Math.max(0, frame.at - since))}</span>
      </figcaption>
      <RawText json text={frame.text} what="frame" />
    </figure>
  );
}

interface StepWireProps {
  step: Step;
  call: ActivityRow;
  outputLabel: string;
}

export function StepWire({ step, call, outputLabel }: StepWireProps): ReactElement | null {
  const { frames, stderr, findings } = step;
  const [open, setOpen] = useState(false);
  const counts = countsOf({ frame: frames.length, "stderr line": stderr.length, finding: findings.length });
  if (counts.length === 0) return null;
  return (
    <details className="wire" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="small muted" data-findings={findings.length > 0 || undefined}>
        {counts.join(" · ")}
      </summary>
      {open && (
        <div className="wire-columns">
          {findings.length + stderr.length > 0 && (
            <div className="wire-notes stack">
              {findings.length > 0 && (
                <figure className="wire-part tight-stack">
                  <figcaption className="section-label">Findings</figcaption>
                  <FieldMessages kind="findings" messages={findings} />
                </figure>
              )}
              {stderr.length > 0 && (
                <figure className="wire-part tight-stack">
                  <figcaption className="section-label">{outputLabel}</figcaption>
                  <RawText text={stderr.join("\n")} what="stderr" />
                </figure>
              )}
            </div>
          )}
          {frames.length > 0 && (
            <div className="wire-frames stack">
              <Paged items={frames} pageSize={10} noun="frames">
                {(frame, index) => <FrameView key={index} frame={frame} since={call.startedAt} />}
              </Paged>
            </div>
          )}
        </div>
      )}
    </details>
  );
}
