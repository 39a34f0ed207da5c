// The right pane of Activity: one call, step by step.

import { memo, type ReactElement, useMemo } from "react";
import type { Timeline } from "../api/types";
import { EmptyState } from "../components/EmptyState";
import { Notice } from "../components/Notice";
import { Paged } from "../components/Paged";
import { RetryNotice } from "../components/RetryNotice";
import { ServerName } from "../components/ServerName";
import { StatusLabel } from "../components/StatusLabel";
import { duration } from "../components/time";
import { ItemHeading } from "../tools/ItemHeading";
import { CallActions } from "./CallActions";
import { EndView, StepView } from "./StepView";
import { useActivity } from "./useActivity";
import { counted, DAY_AND_TIME } from "./words";
import "./Timeline.css";

const TimelineView = memo(function TimelineView({ timeline }: { timeline: Timeline }): ReactElement {
  const { call, steps, hasValues, leftOut, sharesOutput } = timeline;
  // A server does not say which call a line is about.
  const outputLabel = `The server's stderr${sharesOutput ? ", for this call and others that ran at the same time" : ""}`;
  const took = call.endedAt === null ? null : Math.max(0, call.endedAt - call.startedAt);
  const asking = call.status === "running" && steps.some(({ what }) => what.type === "question" && !what.outcome);
  // However many steps there are, the end is drawn.
  const end = steps.findLast(({ what }) => what.type === "ended");
  return (
    <div className="stack">
      <ItemHeading target={call.target} title={call.title} />
      <p className="timeline-facts cluster">
        <StatusLabel status={asking ? "asking" : call.status} />
        <span className="small muted">
          {DAY_AND_TIME.format(call.startedAt)}
          {took !== null && ` · took ${duration(took)}`}
          {call.waitedMs > 0 && ` · waited ${duration(call.waitedMs)} for answers`}
        </span>
      </p>
      <CallActions timeline={timeline} />
      {!hasValues && (
        <Notice>
          Only the outline of this call is left. Frames, messages and values are held in memory, for recent calls and
          until Midcall quits, unless you keep them on disk.
        </Notice>
      )}
      {leftOut > 0 && (
        <Notice>This call was too large to keep in full: {counted(leftOut, "part")} of it could not be kept.</Notice>
      )}
      <div className="timeline-steps">
        <Paged items={steps.filter((step) => step !== end)} pageSize={30} noun="steps">
          {(step, index) => <StepView key={index} step={step} call={call} outputLabel={outputLabel} />}
        </Paged>
        {end && <EndView step={end} call={call} outputLabel={outputLabel} />}
      </div>
      {call.status === "unfinished" && (
        <p className="small muted">
          No end is recorded. It may still be running in another Midcall process, or that process was killed. Check what{" "}
          <ServerName name={call.title} /> did before you run it again.
        </p>
      )}
    </div>
  );
});

export function OpenCall({ id }: { id: string }): ReactElement {
  const { last, error, retry } = useActivity(useMemo(() => ({ type: "openActivity", id }) as const, [id]));
  if (error?.code === "gone") {
    return <EmptyState title="This call is no longer in the history">Pick another from the list.</EmptyState>;
  }
  // The call before stays for the moment that the next takes to come, so that the pane does not flash.
  const isStale = last?.request.id !== id;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section className="timeline item" aria-label="Timeline" aria-busy={isStale && !error} tabIndex={0}>
      {error && <RetryNotice message={error.message} onRetry={retry} />}
      {last && !error && (
        <div key={last.request.id} inert={isStale} ref={scrollToStart}>
          <TimelineView timeline={last.value} />
        </div>
      )}
    </section>
  );
}

function scrollToStart(content: HTMLElement | null): void {
  content?.parentElement?.scrollTo(0, 0);
}
