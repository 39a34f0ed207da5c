// What the list of items cannot show: servers whose items are missing, and the running calls of other items.

import type { ReactElement } from "react";
import { useHost } from "../api/store";
import type { CallView } from "../api/types";
import { ServerName } from "../components/ServerName";
import { ServerStatus } from "../components/ServerStatus";
import { Spinner } from "../components/Spinner";
import { showItem, showServerSettings, usePlace } from "../navigation/place";
import { questionOf } from "./questionOf";
import { keyOf } from "./search";

export function ServerTrouble(): ReactElement | null {
  const servers = useHost((state) => state.servers);
  const catalogs = useHost((state) => state.catalogs);
  const troubled = servers.filter(
    ({ name, state }) =>
      state.type === "failed" ||
      state.type === "needsFolder" ||
      state.type === "needsSignIn" ||
      catalogs.some((catalog) => catalog.server === name && catalog.problems.length > 0),
  );
  if (troubled.length === 0) return null;
  return (
    <section className="tools-aside" aria-label="Needs attention">
      <h2 className="section-label">Needs attention</h2>
      {troubled.map(({ name, state }) => (
        <button key={name} type="button" className="link-row" onClick={() => showServerSettings(name)}>
          <ServerName name={name} className="truncate" />
          <span className="push-end small muted">
            {state.type === "connected" ? "Incomplete list" : <ServerStatus state={state} />}
          </span>
        </button>
      ))}
    </section>
  );
}

export function RunningCalls(): ReactElement | null {
  const target = usePlace("target");
  const shownKey = target && keyOf(target);
  const calls = useHost((state) => state.calls);
  const running = calls.filter((call) => call.state.type === "running" && keyOf(call.target) !== shownKey).reverse();
  const questions = useHost((state) => state.questions);
  const asks = (call: CallView): string => (questionOf(call, questions)?.isCallUnknown ? "May be asking" : "Asking");
  if (running.length === 0) return null;
  return (
    <section className="tools-aside" aria-label="Also running">
      <h2 className="section-label">Also running</h2>
      {running.map((call) => (
        <button key={call.id} type="button" className="link-row" onClick={() => showItem(call.target)}>
          <Spinner />
          <ServerName name={call.title} className="truncate" />
          <span className="push-end small muted truncate">
            {call.state.type === "running" && call.state.asking ? asks(call) : <ServerName name={call.target.server} />}
          </span>
        </button>
      ))}
    </section>
  );
}
