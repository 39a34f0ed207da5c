import type { ReactElement } from "react";
import { navigate, usePlace } from "../navigation/place";

const TABS = [
  ["calls", "Calls"],
  ["playground", "Playground"],
] as const;

export function ActivityBar(): ReactElement {
  const shown = usePlace("activityTab");
  return (
    <div className="activity-bar cluster">
      <h1>Activity</h1>
      <nav className="activity-tabs" aria-label="Activity">
        {TABS.map(([tab, label]) => (
          <button
            key={tab}
            type="button"
            className="link-row"
            aria-current={tab === shown ? "page" : undefined}
            onClick={() => navigate({ activityTab: tab })}
          >
            {label}
          </button>
        ))}
      </nav>
    </div>
  );
}
