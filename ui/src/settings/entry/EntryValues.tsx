import { Fragment, type ReactElement } from "react";
import type { EntryValue } from "../../api/types";
import { ServerName } from "../../components/ServerName";
import "./EntryValues.css";

interface EntryValuesProps {
  values: EntryValue[];
  onSwitch: (value: EntryValue, secret: boolean) => void;
}

/** Each value with its Secret switch, so that one that Midcall did not recognise is seen before it is saved. */
export function EntryValues({ values, onSwitch }: EntryValuesProps): ReactElement | null {
  if (values.length === 0) return null;
  const several = values.some(({ server }) => server !== values[0]?.server);
  const seen = new Set<string>();
  const distinct = values.filter(({ server, key }) => !seen.has(server + key) && seen.add(server + key));
  return (
    <fieldset className="entry-field tight-stack">
      <legend className="entry-label">Where each value is kept</legend>
      <p className="small muted">Secrets are stored in the keyring. Other values stay in mcp.json as plain text.</p>
      <div className="entry-values divided">
        {distinct.map((value, index) => (
          <Fragment key={value.server + value.key}>
            {several && value.server !== distinct[index - 1]?.server && (
              <ServerName name={value.server} className="entry-label" />
            )}
            <div className="entry-value">
              <span className="muted">{value.label}</span>
              <code className="small" dir="ltr">
                {value.shown}
              </code>
              <label className="pair-secret">
                <input
                  type="checkbox"
                  className="checkbox"
                  aria-label={`${value.label} is secret`}
                  checked={value.secret}
                  onChange={({ target }) => onSwitch(value, target.checked)}
                />
                Secret
              </label>
            </div>
          </Fragment>
        ))}
      </div>
    </fieldset>
  );
}
