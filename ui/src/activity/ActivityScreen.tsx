import type { ReactElement } from "react";
import { navigate, usePlace } from "../navigation/place";
import { Playground } from "../playground/Playground";
import { History } from "./History";
import "./Activity.css";

const TABS = [
  ["calls", "Calls"],
  ["playground", "Playground"],
] as const;

export function ActivityScreen(): ReactElement {
  const shown = usePlace("activityTab");
  return (
    <div className="activity">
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
      {shown === "playground" ? <Playground /> : <History />}
    </div>
  );
}
