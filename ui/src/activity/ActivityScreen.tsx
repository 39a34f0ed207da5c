import type { ReactElement } from "react";
import { usePlace } from "../navigation/place";
import { Playground } from "../playground/Playground";
import { ActivityBar } from "./ActivityBar";
import { History } from "./History";
import "./Activity.css";

export function ActivityScreen(): ReactElement {
  const tab = usePlace("activityTab");
  return (
    <div className="activity">
      <ActivityBar />
      {tab === "playground" ? <Playground /> : <History />}
    </div>
  );
}
