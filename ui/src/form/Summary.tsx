// Fields that are folded away, each named with its value.

import { Fragment, type ReactElement } from "react";
import { Button } from "../components/Button";
import { ServerName } from "../components/ServerName";
import "./Summary.css";

export interface SummaryGroup {
  title: string;
  items: Array<{ key: string; label: string; value: string | undefined }>;
}

interface SummaryProps {
  name: string;
  groups: SummaryGroup[];
  changeLabel: string;
  onChange: () => void;
}

/** A value on one line, in which nothing can hide. */
export function OneLine({ text }: { text: string }): ReactElement {
  return <ServerName name={text.replace(/\r?\n/g, " ↵ ") || "(empty)"} />;
}

/** A label may be a question, or have a colon of its own. */
export function colonAfter(label: string): string {
  return /[?:？：؟]$/.test(label.trimEnd()) ? " " : ": ";
}

export function SummaryGroups({ groups }: { groups: SummaryGroup[] }): ReactElement {
  return (
    <div className="summary-groups">
      {groups.map(({ title, items }) => (
        <Fragment key={title}>
          <span className="muted small">{title}</span>
          <ul className="plain-list">
            {items.map(({ key, label, value }) => (
              <li key={key}>
                <ServerName name={label} className="muted" />
                {value !== undefined && <span className="muted">{colonAfter(label)}</span>}
                {value !== undefined && <OneLine text={value} />}
              </li>
            ))}
          </ul>
        </Fragment>
      ))}
    </div>
  );
}

export function Summary({ name, groups, changeLabel, onChange }: SummaryProps): ReactElement {
  return (
    // biome-ignore lint/a11y/useSemanticElements: it holds no control of the form
    <div className="summary" role="group" aria-label={name} tabIndex={-1}>
      <SummaryGroups groups={groups} />
      <Button variant="quiet" size="small" aria-label={changeLabel} onClick={onChange}>
        Change
      </Button>
    </div>
  );
}
