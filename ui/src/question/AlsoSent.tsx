// The arguments of a review that are folded away. Each one that would be sent is named with its value.

import type { ReactElement } from "react";
import type { Field } from "../api/types";
import { Button } from "../components/Button";
import { ServerName } from "../components/ServerName";
import { describeInput } from "../form/proposal";

/** A longer value cannot be read in a summary, so its field is never folded away. */
const LONGEST_VALUE = 240;

function sentValue({ control, initial }: Field): string | undefined {
  return initial && describeInput(control, initial);
}

export function fitsSummary(field: Field): boolean {
  return (sentValue(field)?.length ?? 0) <= LONGEST_VALUE;
}

export function AlsoSent({ fields, onChange }: { fields: Field[]; onChange: () => void }): ReactElement {
  const sent = fields.filter((field) => field.initial);
  return (
    <div className="also-sent">
      <span className="muted small">{sent.length > 0 ? "Also sent" : "Not sent"}</span>
      <ul className="plain-list">
        {(sent.length > 0 ? sent : fields).map((field) => {
          const value = sentValue(field);
          return (
            <li key={field.name}>
              <ServerName name={field.label} className="muted" />
              {value !== undefined && <span className="muted">: </span>}
              {value !== undefined && <ServerName name={value.replace(/\r?\n/g, " ↵ ") || "(empty)"} />}
            </li>
          );
        })}
      </ul>
      <Button variant="quiet" size="small" aria-label="Change the other arguments" onClick={onChange}>
        Change
      </Button>
    </div>
  );
}
