import type { ReactElement } from "react";
import { PageBar } from "../components/PageBar";
import { navigate, usePlace } from "../navigation/place";
import { Playground } from "../playground/Playground";
import { History } from "./History";
import { ServerLogs } from "./ServerLogs";
import "./Activity.css";

const TABS = [
  ["calls", "Calls"],
  ["logs", "Server logs"],
  ["playground", "Playground"],
] as const;

export function ActivityScreen(): ReactElement {
  const shown = usePlace("activityTab");
  return (
    <div className="activity">
      <PageBar title="Activity" pages={TABS} shown={shown} onShow={(activityTab) => navigate({ activityTab })} />
      {shown === "calls" && <History />}
      {shown === "logs" && <ServerLogs />}
      {shown === "playground" && <Playground />}
    </div>
  );
}
