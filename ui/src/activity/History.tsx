// The list of calls beside the open one.

import { type ReactElement, useEffect, useEffectEvent, useMemo, useState } from "react";
import { Button } from "../components/Button";
import { EmptyState } from "../components/EmptyState";
import { RetryNotice } from "../components/RetryNotice";
import { NO_FILTER, navigate, usePlace } from "../navigation/place";
import { CallFinder } from "./CallFinder";
import { HistoryFooter } from "./HistoryFooter";
import { OpenCall } from "./Timeline";
import { useActivity } from "./useActivity";

const FIRST_LIMIT = 100;

function NothingFound({ filtered }: { filtered: boolean }): ReactElement {
  if (filtered) {
    const reset = <Button onClick={() => navigate({ activityFilter: NO_FILTER }, "activity")}>Show all calls</Button>;
    return (
      <EmptyState title="No matches" action={reset}>
        Messages and values are searched only while Midcall still has them.
      </EmptyState>
    );
  }
  const tools = <Button onClick={() => navigate({ screen: "tools" }, "search")}>Go to Tools</Button>;
  return (
    <EmptyState title="No calls yet" action={tools}>
      Each call that you, an AI app or the command line makes appears here, with its questions and its raw frames.
    </EmptyState>
  );
}

export function History(): ReactElement {
  const filter = usePlace("activityFilter");
  const openId = usePlace("activityCall");
  const [paging, setPaging] = useState({ filter, limit: FIRST_LIMIT });
  const limit = paging.filter === filter ? paging.limit : FIRST_LIMIT;
  const { last, error, retry } = useActivity(
    useMemo(() => ({ type: "listActivity", filter, limit }) as const, [filter, limit]),
  );
  const page = last?.value;
  const listedFilter = last?.request.filter ?? filter;
  const filtered = listedFilter.query.trim() !== "" || listedFilter.server !== null || listedFilter.only !== null;
  const hasCalls = page !== undefined && page.calls.length > 0;
  const isListed = page?.calls.some(({ id }) => id === openId);
  const isGone = page !== undefined && !page.more && !filtered && !isListed;

  // Not on every change of the list: a new call must not replace the one that is being read.
  const openListedCall = useEffectEvent(() => {
    // A link may have opened a call that is further down.
    const mayFollow = page?.more && !filtered && openId !== null;
    if (page && !isListed && !mayFollow) navigate({ activityCall: page.calls[0]?.id ?? null });
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are the changes that move the selection
  useEffect(() => openListedCall(), [listedFilter, hasCalls, isGone]);

  return (
    <>
      {error && <RetryNotice message={error.message} onRetry={retry} className="notice-banner" />}
      <div className="history">
        <CallFinder
          page={page}
          listedFilter={listedFilter}
          onMore={() => last && setPaging({ filter, limit: last.request.limit * 2 })}
        />
        {hasCalls && openId !== null && <OpenCall id={openId} />}
        {page && !hasCalls && <NothingFound filtered={filtered} />}
        {!page && !error && <p className="loading muted">Reading the history…</p>}
      </div>
      {page && <HistoryFooter page={page} filter={listedFilter} filtered={filtered} />}
    </>
  );
}
