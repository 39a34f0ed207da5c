import type { ReactElement } from "react";
import type { AppDecision, AppWish } from "../api/types";
import { AnswerButton } from "../components/AnswerButton";
import { Button } from "../components/Button";
import { GuardContext, useGuard } from "../components/guard";
import { Notice } from "../components/Notice";
import { ServerName, showInvisible } from "../components/ServerName";
import { useAction } from "../components/useAction";
import { askApps } from "./askApps";
import "./Apps.css";

interface AppConsentProps {
  server: string;
  wish: AppWish;
  /** Turning down more domains takes nothing from the server's other pages, so it is not stored. */
  onNotNow: () => void;
}

/** Comes before a server's first page loads, and again when one wants more. */
export function AppConsent({ server, wish, onNotNow }: AppConsentProps): ReactElement {
  const { address, folder, identity, reason, domains, leftOut } = wish;
  const sources = domains.map(({ source }) => source);
  const guard = useGuard(`${identity} ${sources}`);
  const action = useAction();
  const decide = (decision: AppDecision): void =>
    action.run(() => askApps({ type: "decide", server, identity, decision }));
  const name = <ServerName name={server} className="strong" />;
  const wantsMore = reason === "moreDomains";
  return (
    <section className="app-consent panel stack" aria-label="Permission for an app">
      {wantsMore ? <p>Let the apps of {name} reach more sites?</p> : <p>Let {name} show its own apps?</p>}
      {reason === "serverChanged" && (
        <Notice tone="warning">You allowed this name before, but for another command, folder or URL.</Notice>
      )}
      <code className="code-box" dir="ltr">
        {showInvisible(address)}
      </code>
      {folder !== null && (
        <p className="wraps">
          It runs in <code dir="ltr">{showInvisible(folder)}</code>.
        </p>
      )}
      {domains.length === 0 && <p>This app can reach no site.</p>}
      {domains.length > 0 && (
        <div className="tight-stack">
          <p>This app wants to exchange data with these sites:</p>
          <ul className="app-domains" aria-label="Sites">
            {domains.map(({ source, isThisComputer }) => (
              <li key={source}>
                <code dir="ltr">{source}</code>{" "}
                {isThisComputer && <span className="badge badge-danger">This computer</span>}
              </li>
            ))}
          </ul>
        </div>
      )}
      {leftOut.length > 0 && (
        <p className="muted small">
          It also lists <bdi>{leftOut.join(", ")}</bdi>, which Midcall does not allow.
        </p>
      )}
      <p className="muted small">
        An app is a web page from the server. It can run that server’s tools and answer its questions without you. You
        can change this in Settings&nbsp;&gt;&nbsp;Panels.
      </p>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      <div className="cluster push-end">
        <GuardContext value={guard}>
          {wantsMore ? (
            <Button onClick={onNotNow}>Not now</Button>
          ) : (
            <AnswerButton onClick={() => decide({ type: "refuse" })}>Don’t allow</AnswerButton>
          )}
          <AnswerButton variant="primary" onClick={() => decide({ type: "allow", domains: sources })}>
            Allow
          </AnswerButton>
        </GuardContext>
      </div>
    </section>
  );
}
