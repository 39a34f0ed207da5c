// What stands beside a page: why a part of it does not work, and what it has logged.

import type { ReactElement } from "react";
import type { AppFrame } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { GuardContext, useGuard } from "../components/guard";
import { Notice } from "../components/Notice";
import { showInvisible } from "../components/ServerName";
import { useAction } from "../components/useAction";
import type { Blocked } from "./AppSession";
import { askApps } from "./askApps";

const KEPT_LINES = 50;
const NAMED_SITES = 5;
const LONGEST_SITE = 100;

export interface Notes {
  needsDynamicCode: boolean;
  blockedSites: string[];
  log: string[];
}

export const NO_NOTES: Notes = { needsDynamicCode: false, blockedSites: [], log: [] };

export function withLine(notes: Notes, line: string): Notes {
  return { ...notes, log: [...notes.log, line].slice(-KEPT_LINES) };
}

/** Gives the same notes if this is nothing new, since a page may be blocked many times a second. */
export function withBlocked(notes: Notes, blocked: Blocked): Notes {
  if (blocked.type === "dynamicCode") return notes.needsDynamicCode ? notes : { ...notes, needsDynamicCode: true };
  const site = blocked.site.slice(0, LONGEST_SITE);
  if (notes.blockedSites.includes(site) || notes.blockedSites.length === NAMED_SITES) return notes;
  return { ...notes, blockedSites: [...notes.blockedSites, site] };
}

/** It has a guard of its own, since the page chooses the moment. */
function DynamicCodeOffer({ server, identity }: { server: string; identity: string }): ReactElement {
  const guard = useGuard(identity);
  const action = useAction();
  const allow = (): void =>
    action.run(() => askApps({ type: "decide", server, identity, decision: { type: "dynamicCode", allowed: true } }));
  return (
    <GuardContext value={guard}>
      <Notice
        tone="warning"
        action={
          <AnswerButton size="small" onClick={allow}>
            Allow and reload
          </AnswerButton>
        }
      >
        Midcall stopped this app from running generated code (eval or a worker), so parts of it may not work.
        <p className="muted">Such code can come from the tool’s arguments. It could reach no more than the app can.</p>
        {action.error && <p role="alert">{action.error.message}</p>}
      </Notice>
    </GuardContext>
  );
}

export function AppWarnings({ server, frame, notes }: { server: string; frame: AppFrame; notes: Notes }): ReactElement {
  const { needsDynamicCode, blockedSites } = notes;
  return (
    <div className="app-notes">
      {needsDynamicCode && !frame.dynamicCode && <DynamicCodeOffer server={server} identity={frame.identity} />}
      {blockedSites.length > 0 && (
        <Notice>
          Midcall blocked a request to <bdi>{showInvisible(blockedSites.join(", "))}</bdi>, which this app is not
          allowed to make.
        </Notice>
      )}
    </div>
  );
}

export function AppLog({ notes: { log } }: { notes: Notes }): ReactElement | null {
  if (log.length === 0) return null;
  return (
    <details className="app-log small">
      <summary className="muted">The app’s log</summary>
      <pre className="code-box">{log.map(showInvisible).join("\n")}</pre>
    </details>
  );
}
