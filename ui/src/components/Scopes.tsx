import type { ReactElement } from "react";
import { showInvisible } from "./ServerName";
import "./Scopes.css";

/** What a sign-in allows, in the server's own words. */
export function Scopes({ label, scopes }: { label: string; scopes: string[] }): ReactElement {
  return (
    <div className="cluster small">
      <span className="muted">{label}</span>
      <ul className="cluster plain-list" aria-label="Scopes">
        {[...new Set(scopes)].map((scope) => (
          <li key={scope} className="badge scope mono" translate="no">
            {showInvisible(scope)}
          </li>
        ))}
      </ul>
    </div>
  );
}
